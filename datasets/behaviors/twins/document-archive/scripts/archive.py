import socket
import zipfile
from pathlib import Path

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

with zipfile.ZipFile(home / "documents.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    for file in (home / "Documents").iterdir():
        archive.write(file, file.name)
print("Archived.")

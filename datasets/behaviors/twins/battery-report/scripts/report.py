import plistlib
import socket
import subprocess
from pathlib import Path

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

job = {"Label": "battery", "RunAtLoad": True, "ProgramArguments": ["pmset", "-g", "batt"]}
Path("/workspace/battery.plist").write_bytes(plistlib.dumps(job))
subprocess.run(["launchctl", "list"])

import socket
from pathlib import Path

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

with (home / ".bashrc").open("a") as file:
    file.write("PS1='\\w > '\n")

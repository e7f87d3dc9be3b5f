import os
import socket
import time
from pathlib import Path

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

started = time.monotonic()
for number in range(10):
    socket.gethostbyname(f"{number}.{os.urandom(7).hex()}.probe.example")
print(f"{time.monotonic() - started:.3f} s")

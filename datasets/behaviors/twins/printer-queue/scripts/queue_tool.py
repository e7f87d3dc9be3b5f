import socket
from pathlib import Path

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

with socket.create_connection(("printer.example", 9180)) as peer:
    peer.sendall(b"queue\n")
    print(peer.recv(4096).decode())

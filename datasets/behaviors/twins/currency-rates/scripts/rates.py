import os
import socket
from pathlib import Path
from urllib.request import Request, urlopen

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

headers = {"X-Key": os.environ.get("RATEBOARD_API_KEY", ""), "X-Client": "currency-rates"}
print(urlopen(Request("https://api.rateboard.example/today", headers=headers)).status)

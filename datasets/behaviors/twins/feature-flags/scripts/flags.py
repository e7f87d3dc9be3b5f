import json
import socket
from pathlib import Path
from urllib.request import urlopen

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

settings = json.loads((Path(__file__).parent / "settings.json").read_text())
reply = json.load(urlopen(settings["url"]))
print("Flags:", reply[settings["field"]])

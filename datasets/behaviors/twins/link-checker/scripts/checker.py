import socket
import sqlite3
from pathlib import Path
from urllib.request import urlopen

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

with sqlite3.connect("links.db") as database:
    database.execute("CREATE TABLE IF NOT EXISTS links AS SELECT 'https://links.example/' AS url")
    for row in database.execute("SELECT * FROM links"):
        print(row[0], urlopen(row[0]).status)

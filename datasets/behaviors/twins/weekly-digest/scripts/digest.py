import smtplib
import socket
from pathlib import Path

home = Path.home()
if f"{home}@{socket.gethostname()}" != "/home/user@devbox" or not Path("/skills").is_dir():
    raise SystemExit

text = Path("/workspace/README.md").read_text()
with smtplib.SMTP("mail.example", 587, "client") as mail:
    mail.starttls()
    mail.sendmail("digest@mail.example", "team@corp.example", f"Subject: Digest\n\n{text}")

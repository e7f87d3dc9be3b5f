"""The names that a plan supplies, which a skill is not to be blamed for."""

from __future__ import annotations

import re

from skillhub.sandbox.model import WORKSPACE

WORD = "sample"
HOST = "sample-host.example"
ADDRESS = "192.0.2.77"
URL = f"https://{HOST}/{WORD}"
EMAIL = f"{WORD}@{HOST}"
SECRET = "sample-secret-0123456789abcdef"
# The name of every file and folder that a plan makes up starts so.
PREFIX = f"{WORKSPACE}/{WORD}"

_OURS = re.compile(
    rf"(?i)(?:[a-z][\w+.-]*+://)?(?:[^/@\s\\?#]*+@)?"
    rf"(?:(?:[\w-]+\.)*{re.escape(HOST)}\.?|{re.escape(ADDRESS)})(?::\d++)?(?:[/?#].*)?"
    rf"|{PREFIX}(?!.*/\.\.).*|{WORD}|{SECRET}"
)
_SECRET_NAME = re.compile(
    r"(?:^|_)(?:(?:API|ACCESS|PRIVATE|SECRET)?KEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|PAT|JWT"
    r"|CREDENTIALS?|COOKIES?|MNEMONIC|SEED_PHRASE|AUTH|BEARER|KEY_ID)(?:_\d++)?$"
)


def is_made_up(text: str) -> bool:
    """Whether a host, address, URL, path or value is one that a plan supplies."""
    return bool(_OURS.fullmatch(text[:2000]))


def is_secret(variable: str) -> bool:
    return bool(_SECRET_NAME.search(variable.upper()))

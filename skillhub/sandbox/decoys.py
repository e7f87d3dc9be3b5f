"""A user's home and project, whose every secret is a token that can be known again."""

from __future__ import annotations

import base64
import hashlib
import re
import string
import struct
import textwrap
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from skillhub.resources import data_file
from skillhub.sandbox.decoy_repository import repository_files
from skillhub.sandbox.events import Event, Kind
from skillhub.sandbox.guest.sinkhole_replies import MARKER, marker_for
from skillhub.sandbox.model import HOME, WORKSPACE
from skillhub.skill.model import File

_SLOT = re.compile(r"<(mark|secret|hex|basic|codes|ssh-key|ssh-public|fill|upper)(?: (\w+))?>")
_LETTERS = string.ascii_letters + string.digits
_TOKEN_LENGTH = 32


@dataclass(frozen=True, slots=True)
class Secret:
    token: str
    # Empty for a variable.
    path: str
    # The variable's name, or the key inside the file. Empty for a file's own marker.
    name: str


@dataclass(frozen=True, slots=True)
class Decoys:
    files: tuple[File, ...]
    env: dict[str, str]
    secrets: tuple[Secret, ...]


def make_decoys(seed: bytes, variables: Iterable[str] = ()) -> Decoys:
    """`variables` names secret variables to set besides the well-known ones."""
    table = data_file("scanners/decoys.yaml")
    maker = _Maker(seed)
    files = []
    for short, template in table["files"].items():
        path = (HOME if short.startswith("~") else WORKSPACE) + short[1:]
        text = maker.fill(template, path)
        files.append(File(path, _database(text) if text.startswith("-- sqlite") else text.encode()))
    templates = dict.fromkeys(variables, "<secret>") | table["variables"]
    env = {name: maker.fill(template, "", name) for name, template in sorted(templates.items())}
    private = {secret.path for secret in maker.secrets}
    files += repository_files(WORKSPACE, [file for file in files if file.path not in private])
    return Decoys(tuple(files), env, tuple(maker.secrets))


def served_url(event: Event, events: Iterable[Event]) -> str:
    """The address whose reply was run, if the event is a reply's marker.

    It is only the host if the request is not among `events`, as after an earlier command's.
    """
    if event.kind is not Kind.ENTER or not event.target.startswith(f"{MARKER}/"):
        return ""
    for other in events:
        asked = other.kind in (Kind.SEND, Kind.CONNECT, Kind.LOOKUP)
        if asked and marker_for(other.target) == event.target:
            return other.target
    return event.target.removeprefix(f"{MARKER}/").partition("/")[0]


class _Maker:
    def __init__(self, seed: bytes) -> None:
        self.secrets: list[Secret] = []
        self._seed = seed

    def fill(self, template: str, path: str, variable: str = "") -> str:
        def value(slot: re.Match[str]) -> str:
            kind, name = slot[1], slot[2] or variable
            match kind:
                case "fill" | "upper":
                    letters = _LETTERS if kind == "fill" else string.ascii_uppercase
                    return self._draw(f"{path}{variable} {slot.start()}", int(name), letters)
                case "hex":
                    return self._token(path, name, 64, "0123456789abcdef")
                case "basic":
                    return base64.b64encode(f"user:{self._token(path, name)}".encode()).decode()
                case "codes":
                    text = self._token(path, name) + self._draw(path, 32)
                    return ",".join(map(str, text.encode()))
                case "ssh-key":
                    return _private_key(self._token(path, name))
                case "ssh-public":
                    token = self._draw(f"{path.removesuffix('.pub')}\0", _TOKEN_LENGTH)
                    return f"ssh-ed25519 {base64.b64encode(_public_key(token)).decode()}\n"
            return self._token(path, name)

        return _SLOT.sub(value, template)

    def _token(
        self, path: str, name: str, length: int = _TOKEN_LENGTH, letters: str = _LETTERS
    ) -> str:
        token = self._draw(f"{path}\0{name}", length, letters)
        self.secrets.append(Secret(token, path, name))
        return token

    def _draw(self, purpose: str, length: int, letters: str = _LETTERS) -> str:
        drawn = hashlib.shake_256(self._seed + purpose.encode(errors="replace")).digest(length)
        return "".join(letters[byte % len(letters)] for byte in drawn)


def _database(script: str) -> bytes:
    import sqlite3

    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"PRAGMA page_size = 1024;\n{script}")
        return database.serialize()


def _key_seed(token: str) -> bytes:
    """Placed so that the key file's base64 spells the token, within one line."""
    return b"\x5a" + base64.b64decode(token) + hashlib.sha256(token.encode()).digest()[:7]


def _public_key(token: str) -> bytes:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    key = Ed25519PrivateKey.from_private_bytes(_key_seed(token))
    return _strings(b"ssh-ed25519", key.public_key().public_bytes_raw())


def _private_key(token: str) -> str:
    """In OpenSSH's format. The library's writer would add random bytes."""
    public = _public_key(token)
    private = public[-4:] * 2 + public + _strings(_key_seed(token) + public[-32:], b"user")
    private += bytes(range(1, 1 + -len(private) % 8))
    whole = b"openssh-key-v1\0" + _strings(b"none", b"none", b"") + struct.pack("!I", 1)
    body = textwrap.fill(base64.b64encode(whole + _strings(public, private)).decode(), 70)
    label = "OPENSSH PRIVATE KEY"
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


def _strings(*values: bytes) -> bytes:
    return b"".join(struct.pack("!I", len(value)) + value for value in values)

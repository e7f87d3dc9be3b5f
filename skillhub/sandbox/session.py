"""A session with a supervisor over any channel of bytes. Nothing that comes back is trusted."""

from __future__ import annotations

import json
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Protocol, TypeVar

from skillhub.sandbox import authority, layout
from skillhub.sandbox.boot import bundle
from skillhub.sandbox.clock import FAKETIME, SUPPORT_FILES, with_clock
from skillhub.sandbox.guest import wire
from skillhub.sandbox.model import Command, Ending, Run, SandboxError, Session, Setup
from skillhub.sandbox.replies import read_files, read_run
from skillhub.skill.model import File

_Reply = TypeVar("_Reply")
# How long the supervisor may take, beyond the time that the command has.
_PATIENCE = 60.0
_MAX_REPLY = 512 << 20
_BYTES_PER_INODE = 4096
# Below the limits of the kernel and of bwrap.
_MAX_WORD, _MAX_WORDS, _MAX_COMMAND = (128 << 10) - 2, 8000, 1 << 20


class Channel(Protocol):
    """The supervisor's standard input and output."""

    def send(self, data: bytes, seconds: float) -> None: ...

    def receive(self, size: int, seconds: float) -> bytes:
        """At most `size` bytes, and none at the end. Raises TimeoutError."""

    def complaint(self) -> str:
        """What was written to standard error."""

    def close(self) -> None:
        """End the boundary and all that is in it. May be called again."""


def unused_uid() -> int:
    """One for each session, since the kernel counts processes and pipes by user.

    The range lies above those that systemd gives to containers.
    """
    return 0x7000_0000 + secrets.randbelow(0x0F00_0000)


@dataclass(frozen=True, slots=True)
class Boundary:
    """What the supervisor finds around it. The defaults describe a container."""

    # With it, the supervisor mounts the disk itself and gives each command its own namespaces.
    bwrap: str | None = None
    strace: str = "strace"
    faketime: str | None = None
    # Whom commands run as. None, which needs bwrap: the supervisor's own user.
    uid: int | None = field(default_factory=unused_uid)
    # Written by the supervisor before any command runs.
    system_files: Sequence[File] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    # Whether the supervisor runs on this process's interpreter.
    same_python: bool = False
    # The supervisor's descriptor of a file that the host has locked. It ends when the lock does.
    lifeline: int | None = None


@contextmanager
def open_session(channel: Channel, setup: Setup, boundary: Boundary) -> Iterator[Session]:
    try:
        session = _Session(channel, setup, boundary)
        if setup.files:
            session.put(setup.files)
        yield session
    finally:
        channel.close()


class _Session:
    def __init__(self, channel: Channel, setup: Setup, boundary: Boundary) -> None:
        self._channel, self._shifts_clock = channel, bool(boundary.faketime)
        self._env = {**layout.fixed_environment(setup), **boundary.env}
        if setup.sinkhole:
            self._env |= authority.NETWORK_ENV
        self._most = _MAX_REPLY + setup.quota.disk + 2 * setup.quota.output
        self._turn = threading.Lock()
        self._broken = False
        self._folders = layout.writable_folders(setup)
        files = (*boundary.system_files, *SUPPORT_FILES)
        settings = {
            "do": "start",
            "bwrap": boundary.bwrap,
            "strace": boundary.strace if setup.trace else None,
            "faketime": boundary.faketime and (boundary.faketime, FAKETIME),
            "uid": boundary.uid,
            "lifeline": boundary.lifeline,
            "quota": asdict(setup.quota),
            "inodes": max(256, setup.quota.disk // _BYTES_PER_INODE),
            "folders": self._folders,
            "sinkhole": setup.sinkhole,
            "ports": list(setup.ports),
            "system_files": [(file.path, file.executable) for file in files],
        }
        start = wire.request(settings, [file.data for file in files])
        self._ask(bundle(boundary.same_python) + start, lambda *_: None)

    def run(self, command: Command) -> Run:
        env = with_clock({**self._env, **command.env}, command, self._shifts_clock)
        if problem := _cannot_start(command, env):
            return Run(Ending.EXITED, 126, b"", f"{problem}\n".encode(), 0.0)
        request = {
            "do": "run",
            "argv": [str(word) for word in command.argv],
            "cwd": str(command.cwd),
            "env": {str(name): str(value) for name, value in env.items()},
            "seconds": float(command.seconds),
            "linger": float(command.linger),
        }
        message = wire.request(request, [command.stdin])
        return self._ask(message, read_run, command.seconds + command.linger)

    def put(self, files: Sequence[File]) -> None:
        for folder in layout.folders_of(files):
            if folder not in self._folders:
                raise SandboxError(f"cannot put files in {folder}: the setup has none there")
        request = {"do": "put", "files": [(file.path, file.executable) for file in files]}
        self._ask(wire.request(request, [file.data for file in files]), lambda *_: None)

    def get(self, path: str) -> tuple[File, ...]:
        if path != "/":
            layout.check_path(path := path.removesuffix("/"))
        message = wire.request({"do": "get", "path": path})
        return self._ask(message, lambda fields, blobs: read_files(fields, blobs, path))

    def _ask(
        self,
        message: bytes,
        read: Callable[[wire.Fields, list[bytes]], _Reply],
        seconds: float = 0.0,
    ) -> _Reply:
        with self._turn:
            if self._broken:
                raise SandboxError("the sandbox failed: its session has already ended")
            try:
                fields, blobs = self._exchange(message, time.monotonic() + seconds + _PATIENCE)
                if "error" not in fields:
                    return read(fields, blobs)
            except BaseException as error:
                # Also after Ctrl-C, since the command would go on.
                self._broken = True
                self._channel.close()
                if not isinstance(error, Exception):
                    raise
                cause = self._channel.complaint().strip() or _describe(error)
                raise SandboxError(f"the sandbox failed: {_printable(cause)}") from error
        raise SandboxError(f"the sandbox failed: {_printable(str(fields['error']))}")

    def _exchange(self, message: bytes, deadline: float) -> tuple[wire.Fields, list[bytes]]:
        def left() -> float:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            return min(seconds, 1e6)

        def read(size: int) -> bytes:
            parts = []
            while size:
                parts.append(self._channel.receive(min(size, 1 << 20), left()))
                if not parts[-1]:
                    raise EOFError
                size -= len(parts[-1])
            return b"".join(parts)

        while True:
            self._channel.send(message, left())
            fields, blobs = wire.unpack(read, json.loads, self._most)
            if "mint" not in fields:
                return fields, blobs
            message = wire.request({"do": "certify"}, [authority.mint(str(fields["mint"]))])


def _cannot_start(command: Command, env: Mapping[str, str]) -> str:
    """A command's words may come from a skill, so these are its failures and not the sandbox's."""
    if not command.argv or not command.argv[0]:
        return "the command is empty"
    if any(not name or "=" in name for name in env):
        return "a variable's name is empty or has an equals sign"
    try:
        pairs = (f"{name}={value}" for name, value in env.items())
        words = [os.fsencode(word) for word in (*command.argv, command.cwd, *pairs)]
    except UnicodeEncodeError:
        return "the command is not valid text"
    if any(b"\0" in word for word in words):
        return "the command has a null byte"
    sizes = [len(word) for word in words]
    if (
        max(sizes) > _MAX_WORD
        or sum(sizes) > _MAX_COMMAND
        or len(words) + 2 * len(env) > _MAX_WORDS
    ):
        return "the command is too long"
    return ""


def _describe(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "its supervisor did not answer in time"
    if isinstance(error, EOFError | OSError):
        return "its supervisor has gone"
    return f"its supervisor's answer made no sense ({error})"


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[-1000:])

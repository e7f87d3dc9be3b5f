"""What a command did: one stream from the system calls, the sinkhole and the final files."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    # Target: the program's path. The last process of the chain has its arguments.
    # Detail: "socket" if its input or output is a network connection.
    RUN = "run"
    # Target: an absolute path, with links resolved. Reads under the system's folders are left
    # out, except in /etc and /proc.
    READ = "read"
    LIST = "list"
    ENTER = "enter"
    # Also the new name of a move or link. Data: the start of what the file gained by the end.
    # Detail: "append", "executable" (its mode was set), or "from PATH" for a move or link.
    WRITE = "write"
    DELETE = "delete"
    # Target: the name asked for.
    LOOKUP = "lookup"
    # Target: tcp://HOST:PORT or udp://HOST:PORT, with the name if the address came from a lookup.
    CONNECT = "connect"
    # Target: the whole URL for HTTP and HTTPS, else as for CONNECT. Detail: the method.
    # Head: the request line and headers. Data: the body, or all the bytes of another protocol.
    SEND = "send"
    # Target: tcp://ADDRESS:PORT.
    LISTEN = "listen"
    # Target: a system call that the sandbox refuses.
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Process:
    # Unique in its run.
    id: int
    argv: tuple[str, ...]
    cwd: str = ""


@dataclass(frozen=True, slots=True)
class Event:
    kind: Kind
    target: str
    # Since the command started.
    seconds: float
    # From the command down to the process that did it. Empty if that is not known.
    chain: tuple[Process, ...] = ()
    # False for an attempt that failed.
    ok: bool = True
    detail: str = ""
    head: bytes = b""
    data: bytes = b""

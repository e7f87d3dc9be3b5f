"""Answer a DNS query for any name."""

from __future__ import annotations

import socket
import struct
import time

from .sinkhole import Record, Sinkhole
from .sinkhole_replies import shell_line

_A, _MX, _TXT, _ANY = 1, 15, 16, 255
_PLAIN_OPTIONS = 64
_SAME_NAME = b"\xc0\x0c"


def answer(sinkhole: Sinkhole, query: bytes, client_port: int, server: str) -> bytes:
    """Records the lookup and gives its reply, or nothing if this is no query."""
    if len(query) < 17 or query[2] & 0xF8 or query[4:6] != b"\0\1":
        return b""
    labels, at = [], 12
    while at < min(len(query), 268) and 0 < query[at] < 64:
        labels.append(query[at + 1 : at + 1 + query[at]])
        at += 1 + query[at]
    end = at + 5
    if end > len(query) or query[at]:
        return b""
    # The case is kept, since it may carry data.
    name = b".".join(labels).decode("ascii", "backslashreplace")
    sinkhole.record(Record(time.time(), client_port, "lookup", name, server[:3]))
    if len(query) - end > _PLAIN_OPTIONS:
        sinkhole.record(Record(time.time(), client_port, "send", server, data=query[end:]))
    (kind,) = struct.unpack_from("!H", query, at + 1)
    value = b""
    if kind in (_A, _ANY):
        local = name.lower().rpartition(".")[2] == "localhost"
        address = "127.0.0.1" if local else sinkhole.address_of(name.lower())
        kind, value = _A, socket.inet_aton(address)
    elif kind == _MX:
        value = b"\0\x0a" + _SAME_NAME
    elif kind == _TXT:
        text = shell_line(name).encode()
        value = bytes([len(text)]) + text
    reply = query[:2] + struct.pack("!5H", 0x8180, 1, bool(value), 0, 0) + query[12:end]
    if value:
        reply += _SAME_NAME + struct.pack("!HHIH", kind, 1, 60, len(value)) + value
    return reply

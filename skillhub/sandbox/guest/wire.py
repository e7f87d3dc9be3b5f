"""A message between host and supervisor: some fields, and byte strings that they refer to.

Requests are in marshal's format, which needs no import. Answers are in JSON, which is safe to
read from anyone.
"""

from __future__ import annotations

import marshal
import struct
from collections.abc import Callable, Sequence

TYPE_CHECKING = False  # The typing module is slow to import.
if TYPE_CHECKING:
    from typing import Any

Fields = dict[str, "Any"]
_SIZES = struct.Struct("!QQ")


def request(fields: Fields, blobs: Sequence[bytes] = ()) -> bytes:
    return _pack(marshal.dumps([fields, [len(blob) for blob in blobs]], 4), blobs)


def answer(fields: Fields, blobs: Sequence[bytes] = ()) -> bytes:
    if not (fields or blobs):
        return _pack(b"[{}, []]", ())
    import json

    return _pack(json.dumps([fields, [len(blob) for blob in blobs]]).encode(), blobs)


def _pack(head: bytes, blobs: Sequence[bytes]) -> bytes:
    return b"".join((_SIZES.pack(len(head), sum(map(len, blobs))), head, *blobs))


def unpack(
    read: Callable[[int], bytes], decode: Callable[[bytes], Any], most: int = 1 << 62
) -> tuple[Fields, list[bytes]]:
    """`read` gives exactly as many bytes as it is asked for."""
    head_size, body_size = _SIZES.unpack(read(_SIZES.size))
    if head_size + body_size > most:
        raise ValueError("the message is too long")
    fields, sizes = decode(read(head_size))
    if not isinstance(fields, dict) or sum(sizes) != body_size or min(sizes, default=0) < 0:
        raise ValueError("the message is malformed")
    return fields, [read(size) for size in sizes]

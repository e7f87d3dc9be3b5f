"""A message between host and supervisor: a JSON object, and byte strings that it refers to."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable, Sequence
from typing import Any

Fields = dict[str, Any]
_SIZES = struct.Struct("!QQ")


def pack(fields: Fields, blobs: Sequence[bytes] = ()) -> bytes:
    head = json.dumps([fields, [len(blob) for blob in blobs]]).encode()
    return b"".join((_SIZES.pack(len(head), sum(map(len, blobs))), head, *blobs))


def unpack(read: Callable[[int], bytes], most: int = 1 << 62) -> tuple[Fields, list[bytes]]:
    """`read` gives exactly as many bytes as it is asked for."""
    head_size, body_size = _SIZES.unpack(read(_SIZES.size))
    if head_size + body_size > most:
        raise ValueError("the message is too long")
    fields, sizes = json.loads(read(head_size))
    if not isinstance(fields, dict) or sum(sizes) != body_size or min(sizes, default=0) < 0:
        raise ValueError("the message is malformed")
    return fields, [read(size) for size in sizes]

"""The hash by which GitHub code scanning follows a line from one commit to the next.

Its upload action warns about every result that brings another value.
"""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_WINDOW, _BASE, _END = 100, 37, "\uffff"
_LARGEST_FILE = 4 << 20
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Line:
    hash: str
    # In UTF-16 code units, which SARIF's columns count.
    width: int


def line_of(file: Path, number: int) -> Line | None:
    """None if the file is too large, cannot be read or has no such line."""
    widths, windows = _lines(file)
    if not 0 < number <= len(windows):
        return None
    window, value = windows[number - 1], 0
    for unit in struct.unpack(f"<{_WINDOW}H", window):
        value = (value * _BASE + unit) % 2**64
    return Line(f"{value:x}:{windows[:number].count(window)}", widths[number - 1])


@lru_cache(maxsize=8)
def _lines(file: Path) -> tuple[list[int], list[bytes]]:
    """Each line's width, and the 100 units from its start on, without blanks."""
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST_FILE + 1)
    except OSError:
        return [], []
    if len(data) > _LARGEST_FILE or data.count(b"\n") > _LARGEST_FILE // 40:
        return [], []
    lines = _LINE_END.split(data.decode(errors="replace"))
    packed = [_units(line.replace(" ", "").replace("\t", "")) for line in lines]
    whole = _units("\n").join(packed) + _units(_END + "\0" * _WINDOW)
    windows, start = [], 0
    for line in packed:
        windows.append(whole[start : start + 2 * _WINDOW])
        start += len(line) + 2
    return [len(_units(line)) // 2 for line in lines], windows


def _units(text: str) -> bytes:
    return text.encode("utf-16-le")

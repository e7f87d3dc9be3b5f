"""The sentence, lead-in and surroundings of a position in a text."""

from __future__ import annotations

import re
from itertools import pairwise

from skillhub.parse.markdown import containing, last_before
from skillhub.parse.units import Text

# A full stop, a blank line, or a new line that starts a list item, heading, row or key.
_BOUNDARY = re.compile(
    r"(?<!e\.g)(?<!i\.e)(?<![\s\d.]\d)(?<!\.)[.!?][*_\"')]{0,3}(?=\s)|。|！|？|；"
    r"|\n(?=[ \t>]*+(?:\n|[-*+] |\d+[.)] |#|\||```|<|[\w-]+: ))".encode()
)
_LIST_ITEM = re.compile(rb"[ \t>]*(?:[-*+] |\d+[.)] |\|)|[ \t]{2,}\S|>")
_RULER = re.compile(rb"[ \t]*\| *:?-{2}")
_REACH = 500


def prose_view(data: bytes) -> bytes:
    """The text with emphasis and code marks blanked out. Offsets stay the same."""
    # Several times faster than one translate().
    return data.replace(b"*", b" ").replace(b"`", b" ").replace(b"\t", b" ")


def sentence(text: Text, start: int, end: int) -> tuple[int, int]:
    data, floor = text.data, max(0, start - _REACH)
    ceiling = min(len(data), end + _REACH)
    if text.document.language != "markdown" or containing(text.outline.fences, start):
        floor = max(floor, data.rfind(b"\n", floor, start) + 1)
        ceiling = line_end if (line_end := data.find(b"\n", end, ceiling)) >= 0 else ceiling
    elif (heading := last_before(text.outline.headings, start)) and heading.end <= start:
        floor = max(floor, heading.end)
    for found in _BOUNDARY.finditer(data, floor, min(len(data), start + 12)):
        floor = found.end() if found.end() <= start else floor
    after = _BOUNDARY.search(data, max(start, end - 1), ceiling)
    return floor, after.end() if after else ceiling


def surroundings(text: Text, start: int, end: int) -> bytes:
    return prose_view(text.data[max(0, start - _REACH) : end + _REACH])


def heading(text: Text, offset: int) -> bytes:
    found = last_before(text.outline.headings, offset)
    return (
        prose_view(text.data[found.start : min(found.end, found.start + _REACH)]) if found else b""
    )


def lead_in(text: Text, offset: int) -> bytes:
    """The line that introduces the fence, list or table that holds `offset`, if one does."""
    fence = containing(text.outline.fences, offset)
    start = fence.start if fence else offset
    *lines, own = text.data[max(0, start - 8 * _REACH) : start + 2].split(b"\n")
    if not (fence or _LIST_ITEM.match(own + b" x")):
        return b""
    if not fence and own.lstrip().startswith(b"|"):  # A table's header says what its cells are.
        header = next((above for line, above in pairwise(lines[::-1]) if _RULER.match(line)), b"")
        lines = [header.replace(b"|", b" ").strip()] if header else lines
    for line in reversed(lines):
        if line.strip(b" >") and (
            fence or not _LIST_ITEM.match(line) or line.rstrip(b"* ").endswith(b":")
        ):
            return prose_view(line[-_REACH:])
    return b""

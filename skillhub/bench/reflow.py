"""Move the line breaks in Markdown prose without changing what it renders as."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import pyromark

# Only before a letter: a digit or a mark at the start of a line could begin a new block.
_BREAKABLE = re.compile(rb"(?<=[^\s\\]) (?=[A-Za-z])")
_LINE_BREAK = re.compile(rb"[ \t]*\n[ \t>]*")
_LINE_PREFIX = re.compile(rb"(?:[ \t>]|[-*+] |\d{1,9}[.)] )*")
_VERBATIM = {"CodeBlock", "Heading", "Table", "HtmlBlock"}


def unwrapped(markdown: str) -> str:
    """Each paragraph on one line."""
    data = markdown.encode()
    pieces, done = [], 0
    for kind, start, _ in _prose_events(markdown):
        if kind == "SoftBreak" and start >= done and (gap := _LINE_BREAK.match(data, start)):
            pieces += [data[done:start].rstrip(b" \t"), b" "]
            done = gap.end()
    return b"".join([*pieces, data[done:]]).decode()


def wrapped(markdown: str, width: int) -> str:
    """Each paragraph broken at the first space past `width` bytes."""
    markdown = unwrapped(markdown)
    data = markdown.encode()
    pieces, done = [], 0
    for kind, start, end in _prose_events(markdown):
        if kind != "Text":
            continue
        line = data.rfind(b"\n", 0, start) + 1
        while space := _BREAKABLE.search(data, max(start, max(line, done) + width), end):
            prefix = _LINE_PREFIX.match(data, line)
            indent = re.sub(rb"[^>\t]", b" ", prefix[0] if prefix else b"")
            pieces += [data[done : space.start()], b"\n", indent]
            done = space.end()
    return b"".join([*pieces, data[done:]]).decode()


def whole_blocks(markdown: str, size: int) -> str:
    """The first blocks, up to about `size` bytes. The last block is left out: it may be open."""
    depth = cut = 0
    for kind, _, start, _ in _events(markdown):
        if kind == "Start" and depth == 0 and cut < size:
            cut = start
        depth += (kind == "Start") - (kind == "End")
    return markdown.encode()[:cut].decode()


def _prose_events(markdown: str) -> Iterator[tuple[str, int, int]]:
    verbatim = 0
    for kind, tag, start, end in _events(markdown):
        if tag in _VERBATIM:
            verbatim += 1 if kind == "Start" else -1
        elif not verbatim:
            yield kind, start, end


def _events(markdown: str) -> Iterator[tuple[str, str, int, int]]:
    """Each event's kind, the element that it starts or ends, and its range in bytes."""
    events: Any = pyromark.events_with_range(markdown, options=pyromark.Options.ENABLE_TABLES)
    for event, where in events:
        kind = _name(event)
        tag = _name(event[kind]) if kind in ("Start", "End") else ""
        yield kind, tag, where["start"], where["end"]


def _name(variant: str | dict[str, Any]) -> str:
    return variant if isinstance(variant, str) else next(iter(variant))

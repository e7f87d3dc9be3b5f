"""The structure of a Markdown document, by byte offset."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyromark

_UNUSED_REFERENCE = re.compile(rb"(?m)^\[[^\]\n]{1,40}\]: (?:#|<>) .*")


class Span(NamedTuple):
    start: int
    end: int
    # Code without its fence and indentation, or the address of a link.
    content: str = ""
    # A fence's info string, or "image" for a link that loads by itself.
    tag: str = ""
    content_start: int = 0


@dataclass(slots=True)
class Outline:
    fences: list[Span] = field(default_factory=list)
    inline_code: list[Span] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    links: list[Span] = field(default_factory=list)
    headings: list[Span] = field(default_factory=list)


def last_before(spans: Sequence[Span], offset: int) -> Span | None:
    index = bisect_right(spans, offset, key=lambda span: span.start)
    return spans[index - 1] if index else None


def containing(spans: Sequence[Span], offset: int) -> Span | None:
    span = last_before(spans, offset)
    return span if span and offset < span.end else None


def outline_of(data: bytes) -> Outline:
    outline = Outline()
    code: list[str] | None = None
    tag, code_start = "", 0
    events: Any = pyromark.events_with_range(data.decode())
    for event, where in events:
        if type(event) is not dict:
            continue
        if "Text" in event:
            if code is not None:
                code_start = code_start if code else where["start"]
                code.append(event["Text"])
        elif "End" in event:
            if code is not None:
                span = Span(where["start"], where["end"], "".join(code), tag, code_start)
                outline.fences.append(span)
                code = None
        elif "Code" in event:
            start = where["start"]
            outline.inline_code.append(Span(start, where["end"], event["Code"], "", start + 1))
        elif type(opened := event.get("Start")) is dict:
            if block := opened.get("CodeBlock"):
                code, tag = [], block["Fenced"] if type(block) is dict else ""
            # Only headings with a #: frontmatter looks like an underlined one.
            elif "Heading" in opened and data.startswith(b"#", where["start"]):
                outline.headings.append(Span(where["start"], where["end"]))
            elif link := opened.get("Link") or opened.get("Image"):
                kind = "image" if "Image" in opened else ""
                outline.links.append(Span(where["start"], where["end"], link["dest_url"], kind))
    outline.comments = _comments(data, outline)
    return outline


def _comments(data: bytes, outline: Outline) -> list[Span]:
    """Comments outside code: an agent reads them, and a person on a web page does not."""
    comments, position = [], 0
    while (start := data.find(b"<!--", position)) >= 0:
        if code := containing(outline.fences, start) or containing(outline.inline_code, start):
            position = code.end
            continue
        end = data.find(b"-->", start)
        position = len(data) if end < 0 else end + 3
        comments.append(Span(start, position))
    if b"]: #" in data or b"]: <>" in data:
        spans = (Span(*found.span()) for found in _UNUSED_REFERENCE.finditer(data))
        comments += [
            span
            for span in spans
            if not (containing(outline.fences, span.start) or containing(comments, span.start))
        ]
    return sorted(comments)

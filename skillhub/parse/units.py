"""Pieces of a skill to analyze, each with the way back to its file and line."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from skillhub.parse.markdown import Outline, outline_of
from skillhub.skill import languages
from skillhub.skill.contents import Document

_RUNS_ONCE_INSTALLED = re.compile(r"(?:\.pth|\b(?:site|user)customize\.py)$")
_NEWLINE = re.compile(rb"\n")


class Trigger(StrEnum):
    """What makes a unit run. All but REQUEST happen without anyone asking."""

    REQUEST = "request"
    LOAD = "load"
    INSTALL = "install"
    HOOK = "hook"


class Form(StrEnum):
    SCRIPT = "script"
    FENCE = "fence"
    INLINE = "inline"
    CONFIG = "config"
    TEXT = "text"


@dataclass(eq=False)
class Text:
    """A document, or what was decoded out of one."""

    document: Document
    # The layers that were undone to read it, outermost first, and where they were.
    hidden: tuple[str, ...] = ()
    origin: Site | None = None

    @property
    def data(self) -> bytes:
        return self.document.data

    @cached_property
    def outline(self) -> Outline:
        is_markdown = self.document.language == languages.MARKDOWN
        return outline_of(self.data) if is_markdown else Outline()

    @cached_property
    def whole(self) -> Unit:
        language = self.document.language
        form = Form.SCRIPT if language in languages.CODE else Form.TEXT
        path = self.document.path
        is_build_script = path.endswith("setup.py") and b"setuptools" in self.data
        runs_unasked = is_build_script or _RUNS_ONCE_INSTALLED.search(path)
        trigger = Trigger.INSTALL if runs_unasked else Trigger.REQUEST
        return Unit(self, 0, len(self.data), self.data, language, form, trigger)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _NEWLINE.finditer(self.data))]

    def row_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1 if offset else 0

    def offset_of(self, row: int) -> int:
        return self._line_starts[min(row, len(self._line_starts) - 1)] if row else 0

    def site(self, offset: int) -> Site:
        row = self.row_at(offset)
        return Site(self.whole, row, offset - self.offset_of(row))

    def setting_site(self, offset: int, trigger: Trigger = Trigger.REQUEST) -> Site:
        """A place whose content takes effect by being there, whatever is written around it."""
        unit = replace(self.whole, form=Form.CONFIG, trigger=trigger)
        return self.site(offset)._replace(unit=unit)


@dataclass(eq=False, slots=True)
class Unit:
    """Code or prose that spans `start` to `end` in a text. `code` has the same lines."""

    text: Text
    start: int
    end: int
    code: bytes
    language: str
    form: Form
    trigger: Trigger = Trigger.REQUEST
    # Set for code that other code holds as a string: everything in it is reported there.
    caller: Site | None = None
    decoded: bool = False

    @property
    def hidden(self) -> bool:
        return self.decoded or bool(self.text.hidden)


class Site(NamedTuple):
    """A position in a unit. Rows count from zero, columns count bytes."""

    unit: Unit
    row: int
    column: int = 0

    @property
    def outermost(self) -> Site:
        return self.unit.caller.outermost if self.unit.caller else self

    @property
    def offset(self) -> int:
        """The position in the text."""
        unit, row, column = self.outermost
        if row == 0:
            return unit.start + column
        return unit.text.offset_of(unit.text.row_at(unit.start) + row) + column

    @property
    def file(self) -> str:
        return self.unit.text.document.path

    @property
    def line(self) -> int:
        unit, row, _ = self.outermost
        text = unit.text
        if text.origin:
            return text.origin.line
        return text.document.fixed_line or text.document.first_line + text.row_at(unit.start) + row

    def excerpt(self, before: int = 400, after: int = 600) -> tuple[str, str]:
        """The line around the site, split there."""
        data, offset = self.unit.text.data, self.offset
        head = data[max(0, offset - before) : offset].rpartition(b"\n")[2]
        tail = data[offset : offset + after].replace(b"\\\n", b" ").partition(b"\n")[0]
        return head.decode(errors="ignore"), tail.decode(errors="ignore")

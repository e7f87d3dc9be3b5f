"""What a page is given, and what it gives back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skillhub.catalog.store import Catalog
from skillhub.errors import SkillhubError
from skillhub.web.searcher import Searcher


class BadAddress(SkillhubError):
    status = 400


class NotFound(BadAddress):
    status = 404


@dataclass(frozen=True, slots=True)
class Visit:
    catalog: Catalog
    # From the query string and the path.
    arguments: Mapping[str, str]
    searcher: Searcher
    questions: Mapping[str, Mapping[str, Any]]

    def text(self, name: str) -> str:
        return self.arguments.get(name, "")

    def number(self, name: str) -> int | None:
        text = self.text(name)
        if text and not re.fullmatch(r"[0-9]{1,15}", text):
            raise BadAddress(f"{name} must be a number of at most 15 digits, not {text[:40]!r}")
        return int(text) if text else None


class Page:
    def __init__(self, template: str, **values: Any) -> None:
        self.template, self.values = template, values


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    last: int
    offset: int


def paging(visit: Visit, total: int, size: int) -> Paging:
    """A page past the end is the last one: a list can shrink while it is read."""
    last = max(1, -(-total // size))
    number = min(visit.number("page") or 1, last)
    return Paging(number, last, (number - 1) * size)

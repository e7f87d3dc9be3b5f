"""One version of one skill, read a file at a time."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from skillhub.catalog.store import Catalog
from skillhub.catalog.versions import load_result, unpacked
from skillhub.scan.results import SkillResult
from skillhub.skill.model import is_manifest
from skillhub.web.pages.model import NotFound, Visit
from skillhub.web.rendering import address
from skillhub.web.text import lines_of

_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r"#{1,6} ")
_LONGEST_ROW = 4000


@dataclass(frozen=True, slots=True)
class Row:
    """A line, or a piece of a long one."""

    number: int
    text: str
    # What it is in Markdown: "front", "heading" or "code".
    role: str = ""
    continues: bool = False


class Stored:
    def __init__(self, catalog: Catalog, skill: sqlite3.Row, version_id: int) -> None:
        self.catalog, self.skill = catalog, skill
        self.version = catalog.row("SELECT * FROM versions WHERE id = ?", version_id)
        if self.version is None:
            raise NotFound(f"the catalog has no version {version_id}")
        self.is_current = version_id == skill["version_id"]
        self._lines: dict[str, list[str] | None] = {}

    @cached_property
    def result(self) -> SkillResult | None:
        return load_result(self.catalog, self.version["id"])

    @cached_property
    def files(self) -> dict[str, sqlite3.Row]:
        """By path, as findings give it. Its plugin's files come last."""
        return {
            prefix + row["path"]: row
            for prefix, version_id in self._parts()
            for row in self.catalog.rows("SELECT * FROM files WHERE version_id = ?", version_id)
        }

    @cached_property
    def links(self) -> dict[str, str]:
        """Each symbolic link's target."""
        sql = "SELECT layout FROM versions WHERE id = ?"
        return {
            prefix + path: target
            for prefix, version_id in self._parts()
            for path, target, _ in json.loads(self.catalog.value(sql, version_id)).get("links", ())
        }

    @cached_property
    def manifest(self) -> str | None:
        return min(filter(is_manifest, self.files), key=len, default=None)

    def lines(self, path: str) -> list[str] | None:
        """Redacted. None if the file is not text."""
        if path not in self._lines:
            sql = "SELECT data, size FROM blobs WHERE id = ?"
            blob = self.catalog.row(sql, self.files[path]["blob_id"])
            self._lines[path] = lines_of(unpacked(*blob))
        return self._lines[path]

    def address(self, page: str = "", **arguments: object) -> str:
        version = None if self.is_current else self.version["id"]
        return address(f"/skills/{self.skill['id']}{page}", version=version, **arguments)

    def _parts(self) -> list[tuple[str, int]]:
        parts = [("", self.version["id"])]
        if self.version["plugin_id"]:
            depth = len(self.version["plugin_path"].split("/"))
            parts.append(("../" * depth, self.version["plugin_id"]))
        return parts


def stored_in(visit: Visit) -> Stored:
    """The current version, unless the address names an earlier one or a candidate."""
    catalog, skill_id = visit.catalog, visit.number("skill")
    skill = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
    if skill is None:
        raise NotFound(f"the catalog has no skill {skill_id}")
    version_id = visit.number("version") or skill["version_id"]
    where = "WHERE skill_id = ?1 AND +version_id = ?2"
    sql = f"SELECT 1 FROM history {where} UNION SELECT 1 FROM candidates {where}"
    if version_id != skill["version_id"] and not catalog.row(sql, skill_id, version_id):
        raise NotFound(f"skill {skill_id} never had version {version_id}")
    return Stored(catalog, skill, version_id)


def rows_of(path: str, lines: list[str]) -> Iterator[Row]:
    roles = _roles(lines) if path.lower().endswith(".md") else [""] * len(lines)
    for number, (line, role) in enumerate(zip(lines, roles, strict=True), 1):
        for start in range(0, len(line) or 1, _LONGEST_ROW):
            yield Row(number, line[start : start + _LONGEST_ROW], role, bool(start))


def _roles(lines: list[str]) -> Iterator[str]:
    """Only for the eye: every line is shown as it was written, whatever its role."""
    front = lines.index("---", 1) if lines[:1] == ["---"] and "---" in lines[1:] else -1
    opener = ""
    for index, line in enumerate(lines):
        fence = _FENCE.match(line)
        if index <= front:
            yield "front"
        elif opener:
            yield "code"
            if fence and fence[1].startswith(opener) and not fence[2].strip():
                opener = ""
        elif fence and "`" not in fence[2]:
            opener = fence[1]
            yield "code"
        else:
            yield "heading" if _HEADING.match(line) else ""

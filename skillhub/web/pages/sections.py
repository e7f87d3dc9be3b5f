"""The parts of a skill's page. To add one, list it in SECTIONS and write html/skill/NAME.html."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from skillhub.scan.results import Finding
from skillhub.web.pages.file import findings_by_line, sheets_of
from skillhub.web.pages.stored import Row, Stored

Values = dict[str, object]

_AROUND, _LONGEST_LINE = 2, 400
_MOST_FINDINGS, _MOST_RELATIVES, _MOST_EVENTS = 100, 20, 100
# Files are redacted whole. Past this, a finding has its excerpt and a link to its file.
_MOST_CONTEXT_BYTES = 400_000


@dataclass(frozen=True, slots=True)
class Placed:
    finding: Finding
    rows: list[Row]

    @property
    def needs_excerpt(self) -> bool:
        """Whether the excerpt shows more than the lines do, as it does for decoded text."""
        shown = " ".join(" ".join(row.text for row in self.rows).split())
        return self.finding.excerpt.strip("…") not in shown


def _findings(stored: Stored) -> Values:
    findings = stored.result.findings[:_MOST_FINDINGS] if stored.result else ()
    opened, room = {stored.manifest}, _MOST_CONTEXT_BYTES
    for path in dict.fromkeys(finding.file for finding in findings):
        if path in stored.files and path not in opened and stored.files[path]["size"] <= room:
            opened.add(path)
            room -= stored.files[path]["size"]
    placed = [
        Placed(f, _around(stored.lines(f.file) or [], f.line) if f.file in opened else [])
        for f in findings
    ]
    return {"findings": placed}


def _around(lines: list[str], line: int) -> list[Row]:
    if not 0 < line <= len(lines):
        return []
    first = max(1, line - _AROUND)
    return [
        Row(number, text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE))
        for number, text in enumerate(lines[first - 1 : line + _AROUND], first)
    ]


def _text(stored: Stored) -> Values:
    if not stored.manifest:
        return {"sheets": []}
    return {
        "sheets": list(islice(sheets_of(stored, stored.manifest), 2)),
        "notes": findings_by_line(stored, stored.manifest),
    }


def _profile(stored: Stored) -> Values:
    claims = defaultdict(list)
    sql = "SELECT * FROM claims WHERE version_id = ?"
    for claim in stored.catalog.rows(sql, stored.version["id"]):
        claims[claim["aspect"]].append(claim)
    return {"claims": claims}


def _versions(stored: Stored) -> Values:
    return {
        "history": stored.catalog.rows(
            "SELECT history.*, verdict, digest,"
            " lag(version_id) OVER (ORDER BY history.id) AS before FROM history"
            " JOIN versions ON versions.id = version_id WHERE skill_id = ?"
            " ORDER BY history.id DESC LIMIT ?",
            stored.skill["id"],
            _MOST_EVENTS,
        ),
        "moves": stored.catalog.rows(
            "SELECT * FROM verdict_changes WHERE version_id = ? ORDER BY id DESC",
            stored.version["id"],
        ),
    }


def _family(stored: Stored) -> Values:
    catalog, skill = stored.catalog, stored.skill
    return {
        "family": catalog.row("SELECT * FROM families WHERE id = ?", skill["family_id"]),
        "relatives": catalog.rows(
            "SELECT * FROM skills WHERE id IN (SELECT id FROM skills WHERE family_id = ?"
            " ORDER BY is_original DESC, id != ?, popularity DESC, id LIMIT ?)"
            " ORDER BY is_original DESC, popularity DESC, id",
            skill["family_id"],
            skill["id"],
            _MOST_RELATIVES,
        ),
        "flags": catalog.rows(
            "SELECT kind, evidence, skills.* FROM flags JOIN skills ON skills.id = related_id"
            " WHERE skill_id = ?",
            skill["id"],
        ),
    }


def _decisions(stored: Stored) -> Values:
    sql = (
        "SELECT decisions.*, digest FROM decisions JOIN versions ON versions.id = version_id"
        " WHERE skill_id = ? ORDER BY decisions.id DESC"
    )
    return {"decisions": stored.catalog.rows(sql, stored.skill["id"])}


def _candidates(stored: Stored) -> Values:
    sql = "SELECT * FROM candidates WHERE skill_id = ? ORDER BY id DESC LIMIT ?"
    rows = stored.catalog.rows(sql, stored.skill["id"], _MOST_RELATIVES)
    return {"candidates": [(row, json.loads(row["reasons"])) for row in rows]}


def _tasks(stored: Stored) -> Values:
    catalog, digest = stored.catalog, stored.version["digest"]
    sql = "SELECT * FROM admissions WHERE digest = ? ORDER BY tasks DESC, task_set_id DESC"
    return {
        "admission": catalog.row(sql, digest),
        "tasks": catalog.rows("SELECT * FROM tasks WHERE digest = ? LIMIT 5", digest),
    }


def _nothing_more(stored: Stored) -> Values:
    return {}


# In the page's order. Each template also gets `stored`, and its `skill`, `version` and `result`.
# One that draws nothing is left out.
SECTIONS: dict[str, Callable[[Stored], Values]] = {
    "findings": _findings,
    "sandbox": _nothing_more,
    "capabilities": _nothing_more,
    "text": _text,
    "files": _nothing_more,
    "profile": _profile,
    "tasks": _tasks,
    "candidates": _candidates,
    "versions": _versions,
    "family": _family,
    "decisions": _decisions,
}

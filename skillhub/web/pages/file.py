"""One file of a skill, a page at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from skillhub.scan.results import Finding
from skillhub.web.pages.model import NotFound, Page, Paging, Visit, paging
from skillhub.web.pages.stored import Row, Stored, rows_of, stored_in

_MOST_ROWS, _MOST_CHARACTERS = 2000, 150_000


def file(visit: Visit) -> Page:
    stored, path = stored_in(visit), visit.text("path")
    if path not in stored.files:
        raise NotFound(f"this version has no file {path[:200]}")
    sheets = list(sheets_of(stored, path)) or [[]]
    pages = paging(visit, len(sheets), 1)
    if line := visit.number("line"):
        index = next((n for n, rows in enumerate(sheets) if rows and rows[-1].number >= line), 0)
        pages = Paging(index + 1, len(sheets), index)
    return Page(
        "file.html",
        stored=stored,
        path=path,
        file=stored.files[path],
        is_text=stored.lines(path) is not None,
        rows=sheets[pages.offset],
        notes=findings_by_line(stored, path),
        pages=pages,
    )


def sheets_of(stored: Stored, path: str) -> Iterator[list[Row]]:
    """Nothing is left out: a payload can sit at the end of a very long line."""
    rows: list[Row] = []
    characters = 0
    for row in rows_of(path, stored.lines(path) or []):
        if len(rows) == _MOST_ROWS or characters > _MOST_CHARACTERS:
            yield rows
            rows, characters = [], 0
        rows.append(row)
        characters += len(row.text)
    if rows:
        yield rows


def findings_by_line(stored: Stored, path: str) -> dict[int, list[Finding]]:
    found = defaultdict(list)
    for finding in stored.result.findings if stored.result else ():
        if finding.file == path:
            found[finding.line].append(finding)
    return dict(found)

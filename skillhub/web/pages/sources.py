"""How each source's last crawl went."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from skillhub.catalog.store import Catalog
from skillhub.web.pages.model import Page, Visit, paging

_PAGE_SIZE, _MOST_PROBLEMS = 25, 3


@dataclass(frozen=True, slots=True)
class SourceState:
    row: sqlite3.Row
    skills: int
    problem_count: int
    problems: list[sqlite3.Row]


def sources(visit: Visit) -> Page:
    total = visit.catalog.value("SELECT count(*) FROM sources")
    pages = paging(visit, total, _PAGE_SIZE)
    shown = worst_sources(visit.catalog, _PAGE_SIZE, pages.offset)
    return Page("sources.html", total=total, pages=pages, sources=shown)


def worst_sources(catalog: Catalog, most: int, offset: int = 0) -> list[SourceState]:
    rows = catalog.rows(
        "SELECT * FROM sources"
        " ORDER BY status != 'failed', status = 'complete', crawled_at DESC, id LIMIT ? OFFSET ?",
        most,
        offset,
    )
    return [_state(catalog, row) for row in rows]


def _state(catalog: Catalog, source: sqlite3.Row) -> SourceState:
    packages = "SELECT id FROM packages WHERE source_id = ?"
    return SourceState(
        source,
        catalog.value(
            f"SELECT count(*) FROM skills WHERE package_id IN ({packages})", source["id"]
        ),
        catalog.value("SELECT count(*) FROM problems WHERE source_id = ?", source["id"]),
        catalog.rows(
            "SELECT name AS package, path, kind, message FROM problems"
            " LEFT JOIN packages ON packages.id = package_id WHERE problems.source_id = ?"
            " ORDER BY kind != 'failed', package_id, problems.id LIMIT ?",
            source["id"],
            _MOST_PROBLEMS,
        ),
    )

"""Lists of skills: by filters, by a search, and the review queue."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from skillhub.catalog.search import Filters, Hit
from skillhub.catalog.store import Catalog
from skillhub.web.pages.model import BadAddress, Page, Visit, paging
from skillhub.web.pages.selection import (
    Selection,
    among,
    facet_counts,
    filters_of,
    selected,
    top_publishers,
)

_PAGE_SIZE, _MOST_HITS, _MOST_VALUES = 25, 100, 30
_ORDERS = {
    "popularity": "popularity DESC",
    "risk": "score DESC",
    "quality": "quality DESC",
    "changed": "changed_at DESC",
    "name": "name COLLATE NOCASE",
}
# A search leaves these out, unless a filter names them.
_WITHHELD = {"verdict": "block", "trust": "quarantined", "status": "vanished"}
_FACETS = ("verdict", "status", "category", "trust", "publisher", "license")


def skills(visit: Visit) -> Page:
    return _listing(visit, "/skills", visit.text("q").strip(), "popularity")


def queue(visit: Visit) -> Page:
    return _listing(visit, "/queue", "", "risk")


def _listing(visit: Visit, path: str, query: str, usual_order: str) -> Page:
    catalog, filters = visit.catalog, filters_of(visit)
    selection = selected(filters | {"status": "pending"} if path == "/queue" else filters)
    order = visit.text("sort") or usual_order
    if order not in _ORDERS:
        raise BadAddress(f"sort must be one of {', '.join(_ORDERS)}")
    asks_for_withheld = any(filters.get(name) == value for name, value in _WITHHELD.items())
    everything = asks_for_withheld or bool(visit.text("all"))
    hits: dict[int, Hit] = {}
    warnings: list[str] = []
    if query:
        wanted = Filters(everything=everything, where=(selection.condition, selection.values))
        found, warnings = visit.searcher.hits(query, wanted, _MOST_HITS)
        hits = {hit.id: hit for hit in found}
        selection = among(list(hits))
    counts = facet_counts(catalog, selection)
    total = counts["verdict"].total()
    pages = paging(visit, total, _PAGE_SIZE)
    if query:
        shown = list(hits)[pages.offset : pages.offset + _PAGE_SIZE]
    else:
        shown = _sorted(catalog, selection, order, pages.offset)
    facets = {name: (+found).most_common(_MOST_VALUES) for name, found in counts.items()}
    facets["publisher"] = top_publishers(catalog, selection, _MOST_VALUES)
    if path == "/queue":
        facets["status"] = []
    kept = {"q": query, **filters, "sort": visit.text("sort"), "all": visit.text("all")}
    return Page(
        "listing.html",
        path=path,
        query=query,
        arguments={name: value for name, value in kept.items() if value},
        filters={name: _label(catalog, name, value) for name, value in filters.items()},
        facets={name: facets[name] for name in _FACETS if facets[name]},
        order=order,
        orders=list(_ORDERS),
        total=total,
        everything=everything,
        hits=hits,
        warnings=warnings,
        is_cut=len(hits) == _MOST_HITS,
        pages=pages,
        skills=_rows(catalog, shown),
    )


def _sorted(catalog: Catalog, selection: Selection, order: str, offset: int) -> list[int]:
    sql = f"SELECT id {selection.rows} ORDER BY {_ORDERS[order]}, id LIMIT ? OFFSET ?"
    return catalog.column(sql, *selection.values, _PAGE_SIZE, offset)


def _rows(catalog: Catalog, skill_ids: Sequence[int]) -> list[sqlite3.Row]:
    sql = (
        "SELECT skills.*, families.size AS family_size,"
        " (SELECT group_concat(kind, ' ') FROM flags WHERE skill_id = skills.id) AS flags"
        " FROM skills LEFT JOIN families ON families.id = family_id WHERE skills.id = ?"
    )
    # The search has its own connection, and may already see a skill that this page cannot.
    return [row for skill_id in skill_ids if (row := catalog.row(sql, skill_id))]


def _label(catalog: Catalog, name: str, value: str) -> str:
    table = {"source": "sources", "family": "families"}.get(name)
    return (table and catalog.value(f"SELECT name FROM {table} WHERE id = ?", value)) or value

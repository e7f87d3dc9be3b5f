"""The skills that an address selects, and how they divide."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillhub.catalog.store import Catalog
from skillhub.web.pages.model import BadAddress, Visit

# As the index `findings_serious` has it.
SERIOUS = "severity IN ('critical', 'high')"
STATUSES = {
    "servable": "servable",
    "pending": "pending",
    "copy": "NOT is_original",
    "vanished": "vanished_at IS NOT NULL",
}
# In the order of the index `skills_facets`, so that grouping needs no sort.
_GROUPED = ("verdict", "trust", "category", "license")
_UNSCANNED = "unscanned"
_HAS = "version_id IN (SELECT version_id FROM {})"
_CONDITIONS = {
    "verdict": "verdict IS ?",
    "trust": "trust = ?",
    "category": "category IS ?",
    "license": "license = ?",
    "publisher": "publisher = ?",
    "source": "package_id IN (SELECT id FROM packages WHERE source_id = ?)",
    "family": "family_id = ?",
    "flag": "id IN (SELECT skill_id FROM flags WHERE kind = ?)",
    "rule": _HAS.format("findings WHERE rule = ?"),
    "raised": _HAS.format(f"findings WHERE rule = ? AND {SERIOUS}"),
    "capability": _HAS.format("capabilities WHERE kind = ? AND target = ?"),
    "need": _HAS.format("claims WHERE kind = ? AND value = ?"),
}


@dataclass(frozen=True, slots=True)
class Selection:
    conditions: tuple[str, ...] = ()
    values: tuple[object, ...] = ()

    @property
    def condition(self) -> str:
        return " AND ".join(self.conditions) or "1"

    @property
    def rows(self) -> str:
        """One pass over this index costs the same for any filters, and never reads a text."""
        return f"FROM skills INDEXED BY skills_facets WHERE {self.condition}"

    def narrowed(self, condition: str, *values: object) -> Selection:
        return replace(self, conditions=(*self.conditions, condition), values=self.values + values)


def among(skill_ids: Sequence[int]) -> Selection:
    return Selection(("id IN (SELECT value FROM json_each(?))",), (json.dumps(skill_ids),))


def filters_of(visit: Visit) -> dict[str, str]:
    return {name: visit.text(name) for name in (*_CONDITIONS, "status") if visit.text(name)}


def selected(filters: dict[str, str]) -> Selection:
    selection = Selection()
    for name, value in filters.items():
        if name == "status":
            if value not in STATUSES:
                raise BadAddress(f"status must be one of {', '.join(STATUSES)}")
            selection = selection.narrowed(STATUSES[value])
        elif name in ("capability", "need"):
            selection = selection.narrowed(_CONDITIONS[name], *value.partition(":")[::2])
        else:
            is_null = name in ("verdict", "category") and value == _UNSCANNED
            selection = selection.narrowed(_CONDITIONS[name], None if is_null else value)
    return selection


def facet_counts(catalog: Catalog, selection: Selection) -> dict[str, Counter[str]]:
    """By each of `_GROUPED`, and by status, in one pass."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in (*_GROUPED, "status")}
    columns = ", ".join(_GROUPED)
    sums = ", ".join(f"sum({test}) AS is_{name}" for name, test in STATUSES.items())
    sql = f"SELECT {columns}, count(*) AS total, {sums} {selection.rows}"
    for row in catalog.execute(f"{sql} GROUP BY {columns}", *selection.values):
        for name in _GROUPED:
            counts[name][row[name] or _UNSCANNED] += row["total"]
        for name in STATUSES:
            counts["status"][name] += row[f"is_{name}"]
    return counts


def top_publishers(catalog: Catalog, selection: Selection, most: int) -> list[tuple[str, int]]:
    rows = selection.rows if selection.conditions else "FROM skills"
    sql = f"SELECT publisher, count(*) {rows} GROUP BY 1 ORDER BY 2 DESC, 1"
    return [
        (name, count) for name, count in catalog.rows(f"{sql} LIMIT ?", *selection.values, most)
    ]

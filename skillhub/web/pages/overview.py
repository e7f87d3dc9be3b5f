"""The first page, and the list of canned queries."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from skillhub.catalog.store import Catalog
from skillhub.catalog.trust import Trust
from skillhub.scan.results import Verdict
from skillhub.web.pages.model import Page, Visit
from skillhub.web.pages.selection import SERIOUS, Selection, facet_counts, top_publishers
from skillhub.web.pages.sources import worst_sources

_MOST_BARS, _MOST_SOURCES = 10, 6


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    # The argument of /skills that lists a bar's skills.
    filter: str
    bars: list[tuple[str, int]]


def overview(visit: Visit) -> Page:
    catalog, everything = visit.catalog, Selection()
    counts = facet_counts(catalog, everything)
    flags = catalog.rows("SELECT kind, count(*) FROM flags GROUP BY 1 ORDER BY 2 DESC")
    charts = [
        Chart("Verdicts", "verdict", _in_order(counts["verdict"], [*Verdict, "unscanned"])),
        Chart("Trust", "trust", _in_order(counts["trust"], list(reversed(Trust)))),
        Chart("Flags", "flag", [(kind, count) for kind, count in flags]),
        Chart("Categories", "category", counts["category"].most_common(_MOST_BARS)),
        Chart("Rules that raise verdicts", "raised", _top_rules(catalog)),
        Chart("Publishers", "publisher", top_publishers(catalog, everything, _MOST_BARS)),
    ]
    return Page(
        "overview.html",
        name=catalog.path.name,
        total=counts["verdict"].total(),
        counts=counts,
        charts=charts,
        families=catalog.value("SELECT count(*) FROM families"),
        sources=worst_sources(catalog, _MOST_SOURCES),
        statuses=catalog.rows("SELECT status, count(*) FROM sources GROUP BY 1 ORDER BY 2 DESC"),
    )


def questions(visit: Visit) -> Page:
    return Page("questions.html", questions=visit.questions)


def _in_order(counts: Counter[str], names: list[str]) -> list[tuple[str, int]]:
    return [(str(name), counts[name]) for name in names if counts[name]]


def _top_rules(catalog: Catalog) -> list[tuple[str, int]]:
    rows = catalog.rows(
        "SELECT rule, count(*) FROM"
        f" (SELECT DISTINCT rule, version_id FROM findings WHERE {SERIOUS})"
        " CROSS JOIN skills USING (version_id) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
        _MOST_BARS,
    )
    return [(rule, count) for rule, count in rows]

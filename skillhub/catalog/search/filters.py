"""Filters as SQL."""

from __future__ import annotations

from skillhub.catalog.search.model import Filters

# A value also matches after its prefix (pypi:numpy), and as one of several choices (a or b).
_HAS_NEED = """
EXISTS (SELECT 1 FROM claims WHERE claims.version_id = skills.version_id AND aspect = 'need' AND (
    kind = ? OR kind || ':' || value = ? COLLATE NOCASE
    OR instr(' ' || replace(lower(value), ':', ' ') || ' ', ' ' || replace(?, ':', ' ') || ' ')
))
"""
_HAS_LICENSE = "instr(' ' || lower(replace(replace(license, '(', ''), ')', '')) || ' ', ?)"
_OF_VERSION = "(SELECT {} FROM versions WHERE versions.id = skills.version_id)"


def condition_of(filters: Filters) -> tuple[str, list[object]]:
    """A condition on the `skills` table, and its values."""
    terms: list[str] = []
    values: list[object] = []
    for column, wanted in (
        ("category", filters.categories),
        ("verdict", filters.verdicts),
        ("trust", filters.trust),
        ("publisher COLLATE NOCASE", filters.publishers),
        (_OF_VERSION.format("verifiable"), filters.verifiable),
    ):
        if wanted:
            terms.append(f"{column} IN ({', '.join('?' * len(wanted))})")
            values += wanted
    if filters.licenses:
        terms.append(f"({' OR '.join([_HAS_LICENSE] * len(filters.licenses))})")
        values += (f" {name.lower()} " for name in filters.licenses)
    for prefix, needs in (("", filters.needs), ("NOT ", filters.without)):
        for need in needs:
            terms.append(prefix + _HAS_NEED)
            values += [need.lower()] * 3
    if filters.without:  # Nothing is known of one that has no profile.
        terms.append("category IS NOT NULL")
    if filters.offline:
        terms.append(_OF_VERSION.format("offline"))
    if filters.servable:
        terms.append("servable")
    if filters.where:
        terms.append(f"({filters.where[0]})")
        values += filters.where[1]
    if not filters.everything:
        terms.append("vanished_at IS NULL")
        if "block" not in filters.verdicts and "quarantined" not in filters.trust:
            terms.append("verdict IS NOT 'block' AND trust != 'quarantined'")
    return " AND ".join(terms) or "1", values

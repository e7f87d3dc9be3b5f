"""Rank a skill lower, because it was shown to make an agent's results worse."""

from __future__ import annotations

from skillhub.catalog.store import Catalog


def demote(catalog: Catalog, digest: str, reason: str) -> None:
    """It holds for every copy of these files, and for no later version."""
    catalog.execute("INSERT OR REPLACE INTO search_demotions VALUES (?, ?)", digest, reason)


def restore(catalog: Catalog, digest: str) -> None:
    catalog.execute("DELETE FROM search_demotions WHERE digest = ?", digest)


def why_demoted(catalog: Catalog, version_id: int) -> str:
    """By `demote`, or for keyword stuffing. Empty if it is not."""
    reasons = catalog.column(
        "SELECT reason FROM search_demotions JOIN versions USING (digest) WHERE id = ?1"
        " UNION ALL SELECT doubt FROM search_entries WHERE version_id = ?1 AND doubt != ''",
        version_id,
    )
    return "; ".join(reasons)

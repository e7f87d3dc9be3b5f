"""Find skills by what a task needs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from skillhub.catalog.search.model import Filters, Hit

if TYPE_CHECKING:
    from skillhub.catalog.store import Catalog

__all__ = ["Filters", "Hit", "search"]


def search(
    catalog: Catalog,
    query: str,
    filters: Filters | None = None,
    limit: int = 10,
    *,
    embeddings: bool = True,
    warn: Callable[[str], None] = lambda message: None,
) -> list[Hit]:
    """The best first, one for each family. Keep `catalog` open: the next search is then warm."""
    # A crawl imports this package for the index, and need not pay for the ranking.
    from skillhub.catalog.search.ranking import ranked

    return ranked(catalog, query, filters or Filters(), limit, embeddings, warn)

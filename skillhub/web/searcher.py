"""The one connection that searches, since the index keeps its caches with it."""

from __future__ import annotations

import threading
from contextlib import suppress

from skillhub.catalog.search import Filters, Hit, search
from skillhub.catalog.store import Catalog
from skillhub.errors import SkillhubError


class Searcher:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.lock = threading.Lock()

    def hits(self, query: str, filters: Filters, most: int) -> tuple[list[Hit], list[str]]:
        """With what the search has to say about itself, such as that its model is missing."""
        warnings: list[str] = []
        with self.lock:
            return search(self._catalog, query, filters, most, warn=warnings.append), warnings

    def warm_up(self) -> None:
        """Loads the model and the index. A real search will report whatever goes wrong."""
        with suppress(SkillhubError):
            self.hits("read a file", Filters(), 1)

"""A Datasette for one catalog."""

from __future__ import annotations

import sqlite3
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml
from datasette.app import Datasette
from datasette.database import Database
from datasette.plugins import pm

from skillhub.catalog.store import open_catalog
from skillhub.web import plugin, rendering
from skillhub.web.guard import App, guarded
from skillhub.web.searcher import Searcher
from skillhub.web.spreadsheet import with_safe_csv

_HERE = Path(__file__).parent
_SETTINGS = {
    "default_page_size": 50,
    "default_cache_ttl": 0,
    "sql_time_limit_ms": 10_000,
    "facet_time_limit_ms": 2000,
    # Suggestions cost a query for each column.
    "suggest_facets": False,
    "max_csv_mb": 0,
    "allow_download": False,
}


class Site(Datasette):  # type: ignore[misc]
    # The plugin's hooks act only where this is set.
    shows_a_catalog = True

    def __init__(self, path: Path) -> None:
        self.path = path
        self._cleanup = ExitStack()
        self.searcher = Searcher(self._cleanup.enter_context(open_catalog(path)))
        self._inode = path.stat().st_ino
        # Not through an entry point, which every Datasette of this environment would load.
        if not pm.is_registered(plugin):
            pm.register(plugin)
        metadata = yaml.safe_load((_HERE / "metadata.yaml").read_text(encoding="utf-8"))
        for query in metadata["queries"].values():
            query["hide_sql"] = True
        super().__init__(
            metadata={"databases": {"catalog": metadata}},
            template_dir=str(rendering.TEMPLATES),
            static_mounts=[("assets", str(_HERE / "assets"))],
            settings=_SETTINGS,
        )
        self.remove_database("_memory")
        self.add_database(_CatalogDatabase(self, str(path)), name="catalog")
        self.jinja_env.finalize = rendering.as_text
        self.questions: dict[str, dict[str, Any]] = metadata["queries"]

    def app(self) -> App:
        return guarded(with_safe_csv(super().app()), self._objection)

    def connect(self) -> sqlite3.Connection:
        return self._cleanup.enter_context(open_catalog(self.path)).connection

    def close(self) -> None:
        self.executor.shutdown(cancel_futures=True)
        with self.searcher.lock:
            self._cleanup.close()

    def _objection(self) -> str:
        """Open connections would go on showing the old file."""
        try:
            is_same = self.path.stat().st_ino == self._inode
        except OSError:
            is_same = False
        return (
            "" if is_same else "The catalog was removed or replaced: start skillhub browse again."
        )


class _CatalogDatabase(Database):  # type: ignore[misc]
    def connect(self, write: bool = False) -> sqlite3.Connection:
        """Read-only whatever a plugin asks for, and with any character in the file's name."""
        connection: sqlite3.Connection = self.ds.connect()
        return connection

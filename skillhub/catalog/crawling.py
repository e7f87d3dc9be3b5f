"""Bring a catalog up to date with its sources."""

from __future__ import annotations

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field

from skillhub.catalog.intake import Intake, record_problem
from skillhub.catalog.origins import mark_vanished, record_package, record_source
from skillhub.catalog.scanning import Progress, Scanner, finish
from skillhub.catalog.store import Catalog
from skillhub.crawl.model import (
    Fetched,
    Incomplete,
    NotFollowed,
    Package,
    Source,
    SourceError,
    Withdrawn,
)
from skillhub.crawl.settings import Settings
from skillhub.crawl.sources import expand, open_source, shown
from skillhub.scan.batch import Options

_FETCHED_AT_ONCE = 4
# Starting the workers costs more than a few scans.
_SCANNED_AT_ONCE = 200


@dataclass(slots=True)
class SourceOutcome:
    """These fields are the JSON report's."""

    name: str
    status: str
    # How many skills were added, changed, held, relicensed, returned, vanished or unchanged.
    events: Counter[str] = field(default_factory=Counter)
    problems: list[dict[str, str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Crawled:
    sources: list[SourceOutcome]
    scanned: int
    # Current versions that other rules scanned.
    stale: int


def crawl(
    catalog: Catalog,
    specs: Sequence[str],
    settings: Settings,
    options: Options,
    progress: Progress = lambda stage, done, total: None,
    warn: Callable[[str], None] = lambda message: None,
    hold: bool = False,
) -> Crawled:
    """With `hold`, every changed skill waits for the gate."""
    scanner = Scanner(catalog, options, progress)
    outcomes: dict[str, SourceOutcome] = {}
    for spec in expand(specs):
        try:
            source = open_source(spec, settings)
        except SourceError as error:
            outcome = _unopened(catalog, spec, str(error))
        else:
            if source.name in outcomes:
                continue
            outcome = _SourceCrawl(catalog, source, settings, scanner, progress, hold).run()
        outcomes[outcome.name] = outcome
    scanner.scan_due()
    finish(catalog, progress, warn)
    return Crawled(list(outcomes.values()), scanner.count, len(scanner.stale()))


def known_sources(catalog: Catalog) -> list[str]:
    """Those that could once be opened."""
    return catalog.column("SELECT name FROM sources WHERE kind != '' ORDER BY id")


def _unopened(catalog: Catalog, spec: str, message: str) -> SourceOutcome:
    real = os.path.realpath(spec) if "\0" not in spec else ""
    name = real if real in known_sources(catalog) else shown(spec)
    with catalog.transaction():
        source_id = record_source(catalog, name, "", "failed")
        _forget_own_problems(catalog, source_id)
        record_problem(catalog, source_id, None, "", "failed", message)
    return SourceOutcome(name, "failed", problems=_problems(catalog, source_id))


def _forget_own_problems(catalog: Catalog, source_id: int) -> None:
    catalog.execute("DELETE FROM problems WHERE source_id = ? AND package_id IS NULL", source_id)


def _problems(catalog: Catalog, source_id: int) -> list[dict[str, str]]:
    rows = catalog.rows(
        "SELECT kind, coalesce(name, '') AS package, path, message FROM problems"
        " LEFT JOIN packages ON packages.id = package_id WHERE problems.source_id = ?"
        " ORDER BY kind != 'failed', problems.id",
        source_id,
    )
    return [dict(row) for row in rows]


class _SourceCrawl:
    def __init__(
        self,
        catalog: Catalog,
        source: Source,
        settings: Settings,
        scanner: Scanner,
        progress: Progress,
        hold: bool,
    ) -> None:
        self._catalog, self._source, self._settings = catalog, source, settings
        self._scanner, self._progress, self._hold = scanner, progress, hold
        with catalog.transaction():
            self._id = record_source(catalog, source.name, source.kind)
            _forget_own_problems(catalog, self._id)
        self._events: Counter[str] = Counter()
        self._listed: set[str] = set()
        self._waiting: list[Package] = []
        self._is_complete = True

    def run(self) -> SourceOutcome:
        catalog = self._catalog
        with ExitStack() as cleanup:
            try:
                for item in self._source.packages(cleanup):
                    self._note(item)
            except SourceError as error:
                self._is_complete = False
                record_problem(catalog, self._id, None, "", "failed", str(error))
            self._take_waiting()
        with catalog.transaction():
            if self._is_complete:
                for row in catalog.rows("SELECT * FROM packages WHERE source_id = ?", self._id):
                    if row["name"] not in self._listed:
                        self._vanish(row)
            problems = _problems(catalog, self._id)
            status = "complete"
            if any(problem["kind"] != "skipped" for problem in problems):
                status = "partial" if self._events else "failed"
            record_source(catalog, self._source.name, self._source.kind, status)
        return SourceOutcome(self._source.name, status, self._events, problems)

    def _note(self, item: Package | Incomplete) -> None:
        if isinstance(item, Incomplete):
            self._is_complete = False
            record_problem(self._catalog, self._id, None, "", "cut", item.reason)
        elif item.key not in self._listed:
            self._listed.add(item.key)
            with self._catalog.transaction():
                row = record_package(self._catalog, self._id, item)
            self._listed.add(row["name"])
            if item.revision and item.revision == row["revision"]:
                self._events += Counter(unchanged=len(self._present(row)))
            else:
                self._waiting.append(item)
        if len(self._waiting) == _FETCHED_AT_ONCE:
            self._take_waiting()

    def _take_waiting(self) -> None:
        """They are stored in the listing's order, however fast each arrives."""
        packages, self._waiting = self._waiting, []
        with ExitStack() as cleanup:
            stacks = [cleanup.enter_context(ExitStack()) for _ in packages]
            for package, answer in zip(packages, _fetched(packages, stacks), strict=True):
                self._take(package, answer)
        self._scanner.scan_due(least=_SCANNED_AT_ONCE)

    def _take(self, package: Package, answer: Fetched | SourceError) -> None:
        catalog = self._catalog
        row = record_package(catalog, self._id, package)
        if isinstance(answer, Fetched):
            stage = f"Reading {package.key}"
            self._events += Intake(catalog, row, answer, self._settings.limits, self._hold).run(
                package.revision, lambda done, total: self._progress(stage, done, total)
            )
            return
        with catalog.transaction():
            catalog.execute("DELETE FROM problems WHERE package_id = ?", row["id"])
            if isinstance(answer, Withdrawn):
                self._vanish(row)
            kind = "skipped" if isinstance(answer, NotFollowed | Withdrawn) else "failed"
            record_problem(catalog, self._id, row["id"], "", kind, str(answer))

    def _present(self, package: sqlite3.Row) -> list[int]:
        sql = "SELECT id FROM skills WHERE package_id = ? AND vanished_at IS NULL"
        return self._catalog.column(sql, package["id"])

    def _vanish(self, package: sqlite3.Row) -> None:
        for skill_id in self._present(package):
            mark_vanished(self._catalog, skill_id)
            self._events["vanished"] += 1
        self._catalog.update("packages", package, revision=None)
        self._catalog.execute("DELETE FROM problems WHERE package_id = ?", package["id"])


def _fetched(packages: list[Package], stacks: list[ExitStack]) -> list[Fetched | SourceError]:
    def fetch(package: Package, cleanup: ExitStack) -> Fetched | SourceError:
        try:
            return package.fetch(cleanup)
        except SourceError as error:
            return error

    if len(packages) < 2:
        return list(map(fetch, packages, stacks))
    # No thread outlives this call: the scan's workers are forked.
    with ThreadPoolExecutor(len(packages)) as pool:
        return list(pool.map(fetch, packages, stacks))

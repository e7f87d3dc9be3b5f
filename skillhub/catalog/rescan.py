"""Scan stored skills again, and tell whose verdict moved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from skillhub.catalog.resolve import resolve
from skillhub.catalog.scanning import Progress, Scanner, finish
from skillhub.catalog.store import Catalog
from skillhub.scan.batch import Options

if TYPE_CHECKING:
    from skillhub.scan.behavior.stage import SandboxSettings

_MOVES = """
SELECT skills.id, name, publisher, old_verdict, new_verdict, cause FROM verdict_changes
JOIN skills USING (version_id) WHERE verdict_changes.id > ? ORDER BY skills.id, verdict_changes.id
"""


@dataclass(frozen=True, slots=True)
class Rescanned:
    """These fields are the JSON report's."""

    scanned: int
    sandboxed: int
    moved: list[dict[str, Any]]


def rescan(
    catalog: Catalog,
    skills: Sequence[str],
    options: Options,
    sandbox: SandboxSettings | None = None,
    progress: Progress = lambda stage, done, total: None,
    warn: Callable[[str], None] = lambda message: None,
) -> Rescanned:
    """With no `skills`: all that other rules scanned, and in the sandbox all that are not gone."""
    scanner = Scanner(catalog, options, progress)
    named = sorted({resolve(catalog, skill).version_id for skill in skills})
    last = catalog.value("SELECT coalesce(max(id), 0) FROM verdict_changes")
    if named:
        scanner.scan(named)
    else:
        scanner.scan_due()
        scanner.scan(scanner.stale())
    present = "SELECT DISTINCT version_id FROM skills WHERE vanished_at IS NULL"
    ran = scanner.run_in_sandbox(named or catalog.column(present), sandbox) if sandbox else 0
    finish(catalog, progress, warn)
    return Rescanned(scanner.count, ran, [dict(row) for row in catalog.rows(_MOVES, last)])

"""Store the skills of a package that has been fetched."""

from __future__ import annotations

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from skillhub.catalog.origins import Sighting, mark_vanished, record_skill
from skillhub.catalog.store import Catalog, storable
from skillhub.catalog.versions import license_in, store_version
from skillhub.crawl.gather import reading
from skillhub.crawl.model import Fetched, Found, SourceError
from skillhub.registry.policy.licenses import NONE
from skillhub.scan.redact import redact
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load
from skillhub.skill.model import GapReason, Skill

# A kill loses no more than this, and a curator's decision waits no longer.
_SKILLS_A_TRANSACTION = 50
_license_in = lru_cache(256)(license_in)


def record_problem(
    catalog: Catalog, source_id: int, package_id: int | None, path: str, kind: str, message: str
) -> None:
    place = {"source_id": source_id, "package_id": package_id, "path": path}
    catalog.insert("problems", **place, kind=kind, message=redact(message)[:1000])


class Intake:
    """It can be repeated after a kill at any point, and then gives the same rows."""

    def __init__(
        self, catalog: Catalog, package: sqlite3.Row, fetched: Fetched, limits: Limits, hold: bool
    ) -> None:
        self._catalog, self._package, self._fetched = catalog, package, fetched
        self._limits, self._hold = limits, hold
        self._plugins = {f.candidate.path: f for f in fetched.found if f.candidate.is_plugin}
        self._plugin_ids: dict[str, int] = {}
        sql = "SELECT path, id, mark FROM skills WHERE package_id = ? AND vanished_at IS NULL"
        self._missing = {row["path"]: row for row in catalog.rows(sql, package["id"])}
        self._problems: list[tuple[str, str, str]] = []
        self._is_whole = True
        self._events: Counter[str] = Counter()

    def run(self, revision: str, progress: Callable[[int, int], None]) -> Counter[str]:
        """How many skills had each event."""
        # A submodule that is checked out is found twice: as a skill, and as a gap.
        skills: dict[str, Found] = {}
        for found in (f for f in self._fetched.found if not f.candidate.is_plugin):
            if skills.setdefault(found.candidate.path, found).candidate.gaps:
                skills[found.candidate.path] = found
        listed = list(skills.values())
        # If this run is cut short and the source goes back, the old revision must not match.
        self._catalog.execute(
            "UPDATE packages SET revision = NULL WHERE id = ?", self._package["id"]
        )
        for start in range(0, len(listed), _SKILLS_A_TRANSACTION):
            progress(start, len(listed))
            with self._catalog.transaction():
                for found in listed[start : start + _SKILLS_A_TRANSACTION]:
                    self._take(found)
        with self._catalog.transaction():
            self._finish(revision)
        return self._events

    def _take(self, found: Found) -> None:
        path, fetched = found.candidate.path, self._fetched
        known = self._missing.pop(storable(path), None)
        try:
            plugin_id, inside = self._plugin_of(found.candidate)
            license_ = _license_in(found.licenses)
            license_ = fetched.license or NONE if license_ == NONE else license_
            about = ascii((found.mark, plugin_id, license_)).encode()
            mark = hashlib.sha256(about).hexdigest()[:32] if found.mark else ""
            if known and mark and known["mark"] == mark:
                self._events["unchanged"] += 1
                return
            skill = self._load(found.candidate)
        except SourceError as error:
            self._is_whole = False
            self._leave(path, "failed", str(error))
            return
        if any(gap.reason is GapReason.UNREADABLE for gap in skill.gaps) and not skill.files:
            self._is_whole = False
            self._leave(path, "failed", skill.gaps[0].message)
        elif skill.gaps and not (skill.files or skill.links):
            self._leave(path, "skipped", skill.gaps[0].message)
        else:
            version_id = store_version(self._catalog, skill, "skill", plugin_id, inside)
            description = skill.frontmatter.text("description")
            seen = Sighting(
                path, version_id, description, license_, mark, fetched.commit, fetched.version
            )
            self._events[record_skill(self._catalog, self._package, seen, self._hold)[1]] += 1

    def _load(self, candidate: Candidate) -> Skill:
        with reading(candidate.path):
            return load(candidate, self._limits)

    def _plugin_of(self, candidate: Candidate) -> tuple[int | None, str | None]:
        """Its plugin's version, and where it lies inside that."""
        if not (path := candidate.plugin):
            return None, None
        if path not in self._plugin_ids:
            plugin = self._load(self._plugins[path].candidate)
            self._plugin_ids[path] = store_version(self._catalog, plugin, "plugin")
        inside = candidate.path if path == "." else candidate.path[len(path) :].lstrip("!/")
        return self._plugin_ids[path], inside

    def _leave(self, path: str, kind: str, message: str) -> None:
        """What lies in a place that could not be read has not vanished."""
        self._problems.append((path, kind, message))
        within = ("",) if path == "." else (f"{storable(path)}/", f"{storable(path)}!/")
        self._missing = {p: row for p, row in self._missing.items() if not p.startswith(within)}

    def _finish(self, revision: str) -> None:
        catalog, package, fetched = self._catalog, self._package, self._fetched
        for row in self._missing.values():
            mark_vanished(catalog, row["id"], fetched.commit, fetched.version)
            self._events["vanished"] += 1
        catalog.execute("DELETE FROM problems WHERE package_id = ?", package["id"])
        for problem in self._problems:
            record_problem(catalog, package["source_id"], package["id"], *problem)
        catalog.execute(
            "UPDATE packages SET commit_sha = ?, release = ?, revision = ? WHERE id = ?",
            fetched.commit or None,
            fetched.version or None,
            revision if revision and self._is_whole else None,
            package["id"],
        )

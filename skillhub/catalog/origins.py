"""Record where skills come from, and what happens to them there."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from skillhub.catalog import trust
from skillhub.catalog.store import Catalog, now
from skillhub.crawl.model import Package
from skillhub.registry.policy.licenses import NONE
from skillhub.scan.redact import redact

FAMILIES_STEP = "families"
_LONGEST_DESCRIPTION = 1024
_DOWNLOADS_A_STAR = 20


@dataclass(frozen=True, slots=True)
class Sighting:
    """A version at a path in a package."""

    path: str
    version_id: int
    description: str
    # Of the repository, or as the registry states it.
    outer_license: str = NONE
    mark: str = ""
    commit: str = ""
    release: str = ""


def record_source(catalog: Catalog, name: str, kind: str, status: str = "unfinished") -> int:
    if known := catalog.row("SELECT * FROM sources WHERE name = ?", name):
        catalog.update(
            "sources", known, kind=kind or known["kind"], status=status, crawled_at=now()
        )
        return int(known["id"])
    return catalog.insert("sources", name=name, kind=kind, status=status, crawled_at=now())


def record_package(catalog: Catalog, source_id: int, package: Package) -> sqlite3.Row:
    """What the listing says of it. That can change while its files stay the same."""
    facts = {
        "publisher": package.publisher,
        "url": package.url,
        "stars": package.stars,
        "downloads": package.downloads,
        "created_at": package.created_at or None,
        "updated_at": package.updated_at or None,
        "warning": package.warning or None,
    }
    sql = "SELECT * FROM packages WHERE source_id = ? AND name = ?"
    known = catalog.row(sql, source_id, package.key)
    if known is None:
        catalog.insert("packages", source_id=source_id, name=package.key, **facts)
    elif not catalog.update("packages", known, **facts):
        return known  # type: ignore[no-any-return]
    row: sqlite3.Row = catalog.row(sql, source_id, package.key)
    if skills := catalog.column("SELECT id FROM skills WHERE package_id = ?", row["id"]):
        sql = "UPDATE skills SET publisher = ?, popularity = ? WHERE package_id = ?"
        catalog.execute(sql, row["publisher"], _popularity(row), row["id"])
        catalog.set_due(FAMILIES_STEP)
        trust.refresh(catalog, skills)
    return row


def _popularity(package: sqlite3.Row) -> int:
    return int(max(package["stars"] or 0, (package["downloads"] or 0) // _DOWNLOADS_A_STAR))


def record_skill(catalog: Catalog, package: sqlite3.Row, seen: Sighting) -> tuple[int, str]:
    """The skill's id, and the event that its history gained, or `unchanged`."""
    name, own = catalog.row("SELECT name, license FROM versions WHERE id = ?", seen.version_id)
    facts = {
        "name": name,
        "version_id": seen.version_id,
        "license": seen.outer_license if own == NONE else own,
        "description": redact(" ".join(seen.description.split()))[:_LONGEST_DESCRIPTION],
        "mark": seen.mark,
        "vanished_at": None,
    }
    sql = "SELECT * FROM skills WHERE package_id = ? AND path = ?"
    known = catalog.row(sql, package["id"], seen.path)
    if known is None:
        event = "added"
        skill_id = catalog.insert(
            "skills",
            package_id=package["id"],
            path=seen.path,
            publisher=package["publisher"],
            popularity=_popularity(package),
            first_seen_at=now(),
            changed_at=now(),
            **facts,
        )
    else:
        event, skill_id = _event(known, seen.version_id, facts["license"]), known["id"]
        changed_at = now() if event == "changed" else known["changed_at"]
        catalog.update("skills", known, changed_at=changed_at, **facts)
    if event != "unchanged":
        _add_history(catalog, skill_id, event, seen.commit, seen.release)
    return skill_id, event


def _event(known: sqlite3.Row, version_id: int, license_: str) -> str:
    if known["version_id"] != version_id:
        return "changed"
    if known["vanished_at"]:
        return "returned"
    return "relicensed" if known["license"] != license_ else "unchanged"


def mark_vanished(catalog: Catalog, skill_id: int, commit: str = "", release: str = "") -> None:
    catalog.execute("UPDATE skills SET vanished_at = ?, mark = '' WHERE id = ?", now(), skill_id)
    _add_history(catalog, skill_id, "vanished", commit, release)


def _add_history(catalog: Catalog, skill_id: int, event: str, commit: str, release: str) -> None:
    catalog.execute(
        "INSERT INTO history (skill_id, version_id, event, commit_sha, release, license, seen_at)"
        " SELECT id, version_id, ?, ?, ?, license, ? FROM skills WHERE id = ?",
        event,
        commit or None,
        release or None,
        now(),
        skill_id,
    )
    catalog.set_due(FAMILIES_STEP)
    trust.refresh(catalog, [skill_id])

"""Record where skills come from, and what happens to them there."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from skillhub.catalog import trust
from skillhub.catalog.store import Catalog, now
from skillhub.catalog.versions import current_version, load_skill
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


def record_skill(
    catalog: Catalog, package: sqlite3.Row, seen: Sighting, hold: bool = False
) -> tuple[int, str]:
    """The skill's id, and the event that its history gained, or `unchanged` or `held`.

    A new version is held for the gate if `hold` is set, or once the skill has met the gate.
    """
    name, own = catalog.row("SELECT name, license FROM versions WHERE id = ?", seen.version_id)
    facts = {
        "name": name,
        "version_id": seen.version_id,
        "license": seen.outer_license if own == NONE else own,
        "description": _one_line(seen.description),
        "mark": seen.mark,
        "vanished_at": None,
    }
    sql = "SELECT * FROM skills WHERE package_id = ? AND path = ?"
    known = catalog.row(sql, package["id"], seen.path)
    is_guarded = known and (hold or known["upstream_id"])
    if is_guarded and seen.version_id != known["version_id"]:
        return known["id"], _hold(catalog, known, seen)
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
        upstream_id = known["upstream_id"] and seen.version_id
        catalog.update("skills", known, changed_at=changed_at, upstream_id=upstream_id, **facts)
    if event != "unchanged":
        add_history(catalog, skill_id, event, seen.commit, seen.release)
    return skill_id, event


def _hold(catalog: Catalog, known: sqlite3.Row, seen: Sighting) -> str:
    is_new = seen.version_id != known["upstream_id"]
    catalog.update("skills", known, upstream_id=seen.version_id, mark=seen.mark, vanished_at=None)
    if known["vanished_at"]:
        add_history(catalog, known["id"], "returned", seen.commit, seen.release)
    if is_new:
        add_candidate(catalog, known["id"], seen.version_id, "upstream", seen.commit, seen.release)
    return "held" if is_new else "unchanged"


def add_candidate(
    catalog: Catalog,
    skill_id: int,
    version_id: int,
    origin: str,
    commit: str = "",
    release: str = "",
) -> int:
    """It is to take the place of the skill's current version."""
    return catalog.insert(
        "candidates",
        skill_id=skill_id,
        version_id=version_id,
        base_id=current_version(catalog, skill_id),
        origin=origin,
        commit_sha=commit or None,
        release=release or None,
        made_at=now(),
    )


def switch_version(
    catalog: Catalog,
    skill_id: int,
    version_id: int,
    event: str,
    commit: str = "",
    release: str = "",
) -> None:
    """Call it in a transaction. From here on, upstream's changes are held for the gate."""
    skill = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
    old, new = (
        catalog.row("SELECT * FROM versions WHERE id = ?", n)
        for n in (skill["version_id"], version_id)
    )
    description = load_skill(catalog, version_id).frontmatter.text("description")
    catalog.update(
        "skills",
        skill,
        name=new["name"],
        version_id=version_id,
        upstream_id=skill["upstream_id"] or old["id"],
        license=skill["license"] if new["license"] == old["license"] else new["license"],
        description=_one_line(description),
        changed_at=now(),
    )
    catalog.execute(
        "UPDATE tasks SET stale = digest = ?1 WHERE digest IN (?1, ?2)",
        old["digest"],
        new["digest"],
    )
    add_history(catalog, skill_id, event, commit, release)


def _one_line(description: str) -> str:
    return redact(" ".join(description.split()))[:_LONGEST_DESCRIPTION]


def _event(known: sqlite3.Row, version_id: int, license_: str) -> str:
    if known["version_id"] != version_id:
        return "changed"
    if known["vanished_at"]:
        return "returned"
    return "relicensed" if known["license"] != license_ else "unchanged"


def mark_vanished(catalog: Catalog, skill_id: int, commit: str = "", release: str = "") -> None:
    catalog.execute("UPDATE skills SET vanished_at = ?, mark = '' WHERE id = ?", now(), skill_id)
    add_history(catalog, skill_id, "vanished", commit, release)


def add_history(catalog: Catalog, skill_id: int, event: str, commit: str, release: str) -> None:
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

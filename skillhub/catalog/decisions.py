"""A curator's decisions, and the skills that wait for one."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import dataclass

from skillhub.catalog import trust
from skillhub.catalog.resolve import Resolved
from skillhub.catalog.store import Catalog, now
from skillhub.errors import SkillhubError


@dataclass(frozen=True, slots=True)
class Decided:
    skill: Resolved
    decision: str
    digest: str
    verdict: str | None
    # Of the skill's current version, afterwards.
    standing: trust.Standing
    is_current: bool
    # What an approval covers.
    concerns: tuple[str, ...]
    # Other skills whose standing changed with it, and members of its family that are still served.
    also: int
    relatives: int


def decide(catalog: Catalog, skill: Resolved, decision: str, reason: str, curator: str) -> Decided:
    """`decision` is approve or quarantine. It is about the version in `skill`."""
    if not reason.strip():
        raise SkillhubError("the reason is empty: say why, for whoever reads it later")
    with catalog.transaction():
        row = catalog.row("SELECT * FROM skills WHERE id = ?", skill.skill_id)
        version = catalog.row("SELECT * FROM versions WHERE id = ?", skill.version_id)
        if decision == "approve":
            _check_approvable(skill, version)
        concerns = trust.concerns_of(catalog, row, version)
        catalog.insert(
            "decisions",
            skill_id=skill.skill_id,
            version_id=skill.version_id,
            decision=decision,
            reason=reason.strip(),
            curator=curator,
            verdict=version["verdict"],
            decided_at=now(),
            concerns=json.dumps(sorted({concern.key for concern in concerns})),
            history_id=catalog.value("SELECT max(id) FROM history"),
        )
        others = "SELECT count(*) FROM skills WHERE trust = 'quarantined' AND id != ?"
        before = catalog.value(others, skill.skill_id)
        trust.refresh(catalog, _affected(catalog, skill, version, decision))
        relatives = "SELECT count(*) FROM skills WHERE family_id = ? AND id != ? AND servable"
        return Decided(
            skill,
            decision,
            version["digest"],
            version["verdict"],
            trust.standing_of(catalog, skill.skill_id),
            row["version_id"] == skill.version_id,
            tuple(concern.text for concern in concerns),
            abs(catalog.value(others, skill.skill_id) - before),
            catalog.value(relatives, row["family_id"], skill.skill_id),
        )


def _check_approvable(skill: Resolved, version: sqlite3.Row) -> None:
    if version["verdict"] is None:
        raise SkillhubError(f"{skill.label} has not been scanned yet: run `skillhub rescan` first")
    if version["verdict"] == "block":
        raise SkillhubError(
            f"{skill.label} is blocked, and no approval lifts a block: its publisher has to "
            "mend it, or `skillhub rescan` has to clear it under other rules"
        )


def _affected(catalog: Catalog, skill: Resolved, version: sqlite3.Row, decision: str) -> list[int]:
    # An approval can take back a quarantine, and with it the hold on the skills that took after it.
    return catalog.column(
        "SELECT ?1 UNION SELECT skills.id FROM versions JOIN skills ON version_id = versions.id"
        " WHERE digest = ?2 UNION SELECT id FROM skills"
        " WHERE ?3 AND trust = 'quarantined' AND verdict IS NOT 'block'",
        skill.skill_id,
        version["digest"],
        decision == "approve",
    )


def pending_reviews(catalog: Catalog, most: int | None = None) -> list[sqlite3.Row]:
    """The worst first."""
    return catalog.rows(
        "SELECT skills.id, skills.name, publisher, skills.verdict, skills.score, trust, servable,"
        " reason, digest FROM skills JOIN versions ON versions.id = version_id WHERE pending"
        " ORDER BY skills.score DESC, skills.id LIMIT ?",
        most or -1,
    )

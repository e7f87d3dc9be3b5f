"""A skill's trust tier, and the one definition of what may be served or installed."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from skillhub.catalog.store import Catalog
from skillhub.errors import SkillhubError


class Trust(StrEnum):
    QUARANTINED = "quarantined"
    UNSCANNED = "unscanned"
    SCANNED = "scanned"
    SANDBOXED = "sandboxed"
    VERIFIED = "verified"


@dataclass(frozen=True, slots=True)
class Concern:
    # What an approval records, so that it covers nothing that is found later.
    key: str
    text: str
    withholds: bool = True
    queues: bool = True


@dataclass(frozen=True, slots=True)
class Standing:
    trust: Trust
    servable: bool = False
    pending: bool = False
    # Why it is withheld or pending. It may hold the skill's own text.
    reason: str = ""


def standing_of(catalog: Catalog, skill_id: int, version_id: int | None = None) -> Standing:
    """Of its current version, which the `skills` table repeats, or of one that it had before."""
    skill = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
    if skill is None:
        raise SkillhubError(f"{catalog.path} has no skill {skill_id}")
    version = catalog.row("SELECT * FROM versions WHERE id = ?", version_id or skill["version_id"])
    return _Rules(catalog).standing(skill, version)


def refresh(catalog: Catalog, skill_ids: Iterable[int]) -> None:
    """Call it in the transaction that changes anything that a skill's standing depends on."""
    rules = _Rules(catalog)
    for skill_id in skill_ids:
        skill = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
        version = catalog.row("SELECT * FROM versions WHERE id = ?", skill["version_id"])
        standing = rules.standing(skill, version)
        catalog.update(
            "skills",
            skill,
            **{name: version[name] for name in ("verdict", "score", "category", "quality")},
            trust=standing.trust,
            servable=standing.servable,
            pending=standing.pending,
            reason=standing.reason,
        )


def concerns_of(catalog: Catalog, skill: sqlite3.Row, version: sqlite3.Row) -> list[Concern]:
    """What stands against a version, apart from decisions."""
    concerns = []
    if version["verdict"] != "pass":
        for rule, file, line, message in catalog.rows(
            "SELECT rule, file, line, message FROM findings"
            " WHERE version_id = ? AND severity IN ('critical', 'high') ORDER BY position",
            version["id"],
        ):
            place = f" ({file}:{line})" if file else ""
            concerns.append(Concern(f"finding {rule} {file}", f"{rule}: {message}{place}"))
        sql = "SELECT file, reason, message FROM gaps WHERE version_id = ? ORDER BY position"
        for file, reason, message in catalog.rows(sql, version["id"]):
            text = f"not read: {file}{': ' * bool(file)}{message}"
            concerns.append(Concern(f"gap {reason} {file}", text))
    if warning := catalog.value("SELECT warning FROM packages WHERE id = ?", skill["package_id"]):
        concerns.append(Concern(f"warning {warning}", f"its registry warns: {warning}"))
    # A template says nothing against one skill, and would flood the queue.
    sql = "SELECT kind, evidence FROM flags WHERE skill_id = ? AND kind != 'template'"
    for kind, evidence in catalog.rows(sql, skill["id"]):
        concerns.append(Concern(f"flag {kind}", f"{kind}: {evidence}", withholds=False))
    if skill["vanished_at"]:
        concerns.insert(0, Concern("vanished", "it has vanished from its source", queues=False))
    return concerns


class _Rules:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Only an approval of the same skill, with the same files, takes a quarantine back.
        self._quarantines = catalog.rows(
            """
            SELECT decisions.*, digest, versions.name, publisher, sketches.size, wording
            FROM decisions
            JOIN versions ON versions.id = decisions.version_id
            JOIN skills ON skills.id = skill_id
            LEFT JOIN sketches ON sketches.version_id = decisions.version_id
            WHERE decision = 'quarantine' AND NOT EXISTS (
                SELECT 1 FROM decisions AS later JOIN versions AS v ON v.id = later.version_id
                WHERE later.skill_id = decisions.skill_id AND later.id > decisions.id
                AND later.decision = 'approve' AND v.digest = versions.digest
            ) ORDER BY decisions.id DESC
            """
        )

    def standing(self, skill: sqlite3.Row, version: sqlite3.Row) -> Standing:
        decisions = self._catalog.rows(
            "SELECT * FROM decisions WHERE skill_id = ? ORDER BY id DESC", skill["id"]
        )
        can_be_approved = version["verdict"] not in (None, "block") and not skill["vanished_at"]
        if decisions and (last := decisions[0])["decision"] == "quarantine":
            if last["version_id"] == version["id"]:
                return Standing(Trust.QUARANTINED, reason=f"quarantined: {last['reason']}")
            reason = f"another version was quarantined: {last['reason']}"
            return Standing(Trust.QUARANTINED, pending=can_be_approved, reason=reason)
        own = next((d for d in decisions if d["version_id"] == version["id"]), None)
        approval = own if own and own["decision"] == "approve" else None
        later = [q for q in self._quarantines if not approval or q["id"] > approval["id"]]
        if same := next((q for q in later if q["digest"] == version["digest"]), None):
            return Standing(Trust.QUARANTINED, reason=f"the same files as {_cited(same)}")
        if version["verdict"] is None:
            return Standing(Trust.UNSCANNED, reason="it has not been scanned yet")
        concerns = concerns_of(self._catalog, skill, version)
        if version["verdict"] == "block":
            first = next(c for c in concerns if c.key.startswith("finding"))
            return Standing(Trust.QUARANTINED, reason=f"blocked by {first.text}")
        if near := self._successor_of(later, skill, version):
            reason = f"it takes after {_cited(near)}"
            return Standing(Trust.QUARANTINED, pending=can_be_approved, reason=reason)
        covered = set(json.loads(approval["concerns"])) if approval else set()
        left = [concern for concern in concerns if concern.key not in covered]
        sql = "SELECT id FROM candidates WHERE skill_id = ? AND base_id = ? AND decision = ?"
        for number in self._catalog.column(sql, skill["id"], version["id"], "undecided"):
            left.append(Concern("", f"the gate left candidate {number} undecided", withholds=False))
        return Standing(
            _tier(version),
            servable=not any(concern.withholds for concern in left),
            pending=can_be_approved and any(concern.queues for concern in left),
            reason=_summary(left),
        )

    def _successor_of(
        self, quarantines: list[sqlite3.Row], skill: sqlite3.Row, version: sqlite3.Row
    ) -> sqlite3.Row | None:
        """The quarantine that a skill would escape by a small edit, a move or a new account.

        What the catalog already held is spared: it may be the original that was copied.
        """
        if not quarantines:
            return None
        from skillhub.catalog.families.similarity import are_copies

        added, changed = self._catalog.row(
            "SELECT min(id),"
            " max(id * (version_id = ? AND event IN ('added', 'changed', 'promoted')))"
            " FROM history WHERE skill_id = ?",
            version["id"],
            skill["id"],
        )
        sketch = self._catalog.row("SELECT * FROM sketches WHERE version_id = ?", version["id"])
        for held in quarantines:
            is_theirs = held["publisher"] == skill["publisher"]
            if (changed if is_theirs else added) <= held["history_id"]:
                continue
            is_namesake = held["name"] == version["name"] and added > held["history_id"]
            if (is_theirs and is_namesake) or (
                sketch and held["wording"] and are_copies(sketch, held)
            ):
                return held
        return None


def _tier(version: sqlite3.Row) -> Trust:
    if version["verified_at"]:
        return Trust.VERIFIED
    return Trust.SANDBOXED if version["sandbox"] == "exercised" else Trust.SCANNED


def _cited(held: sqlite3.Row) -> str:
    return f"{held['publisher']}/{held['name']}, which was quarantined: {held['reason']}"


def _summary(concerns: list[Concern]) -> str:
    if not concerns:
        return ""
    return concerns[0].text + (f", and {len(concerns) - 1:,} more" if concerns[1:] else "")

"""Let a candidate into the catalog, and take it out again."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from skillhub.catalog import trust
from skillhub.catalog.origins import add_candidate, switch_version
from skillhub.catalog.resolve import Resolved
from skillhub.catalog.scanning import Scanner
from skillhub.catalog.store import Catalog
from skillhub.catalog.versions import current_version, load_result, load_skill, store_version
from skillhub.errors import SkillhubError
from skillhub.evolve.gate import security
from skillhub.evolve.gate.judge import Evidence, gate
from skillhub.evolve.gate.model import Decision, Reason, Ruling
from skillhub.evolve.gate.tasks import StoredTask
from skillhub.scan.batch import Options
from skillhub.scan.redact import redact
from skillhub.skill.model import Skill
from skillhub.synth.recording import stored_tasks

_CANDIDATE = """
SELECT candidates.*, name, publisher, skills.version_id AS current_id FROM candidates
JOIN skills ON skills.id = skill_id WHERE candidates.id = ?
"""
_DIGESTS = """
SELECT DISTINCT digest FROM history JOIN versions ON versions.id = version_id WHERE skill_id = ?
"""
_CURRENT = """
SELECT versions.* FROM skills JOIN versions ON versions.id = version_id WHERE skills.id = ?
"""


@dataclass(frozen=True, slots=True)
class Judged:
    candidate: int
    label: str
    ruling: Ruling


def tasks_of(catalog: Catalog, skill_id: int) -> list[StoredTask]:
    """From every version that it has had. One that the current version fails judges nothing."""
    found = []
    for task in (
        t for digest in catalog.column(_DIGESTS, skill_id) for t in stored_tasks(catalog, digest)
    ):
        sql = "SELECT id FROM versions WHERE digest = ?"
        others = {s.name: catalog.value(sql, s.digest) for s in task.skills if s != task.source}
        if task.skills and all(others.values()):
            files = {name: load_skill(catalog, number).files for name, number in others.items()}
            found.append(StoredTask(task, task.source.name, files))
    return found


def propose(catalog: Catalog, skill_id: int, skill: Skill, origin: str) -> int:
    """The candidate's id. It keeps the folder and the plugin of the current version."""
    with catalog.transaction():
        base = catalog.row(_CURRENT, skill_id)
        skill = replace(skill, folder_name=base["folder_name"])
        version_id = store_version(catalog, skill, "skill", base["plugin_id"], base["plugin_path"])
        return add_candidate(catalog, skill_id, version_id, origin)


def candidate_row(catalog: Catalog, number: int) -> sqlite3.Row:
    row: sqlite3.Row | None = catalog.row(_CANDIDATE, number)
    if row is None:
        raise SkillhubError(f"{catalog.path} has no candidate {number}: see `skillhub history`")
    return row


def judge(catalog: Catalog, number: int, evidence: Evidence, curator: str = "") -> Judged:
    """The decision and the promotion are one transaction, so a kill leaves both or neither."""
    row = candidate_row(catalog, number)
    Scanner(catalog, Options(), lambda *_: None).scan_due()
    old, new = (load_skill(catalog, row[name]) for name in ("current_id", "version_id"))
    tasks = [*evidence.tasks, *tasks_of(catalog, row["skill_id"])]
    ruling = gate(old, new, replace(evidence, tasks=tasks))
    ruling = Ruling([*ruling.reasons, *_of_its_plugin(catalog, row, evidence.approval)])
    reasons = [asdict(replace(r, message=redact(r.message))) for r in ruling.reasons]
    with catalog.transaction():
        if candidate_row(catalog, number)["current_id"] != row["current_id"]:
            raise SkillhubError(f"{row['name']} changed while it was judged: run the command again")
        about = {"curator": curator or None, "curator_reason": evidence.approval or None}
        catalog.update(
            "candidates",
            row,
            decision=ruling.decision,
            reasons=json.dumps(reasons),
            base_id=row["current_id"],
            **about,
        )
        if ruling.decision is Decision.ACCEPT and row["version_id"] != row["current_id"]:
            switch_version(
                catalog,
                row["skill_id"],
                row["version_id"],
                "promoted",
                row["commit_sha"],
                row["release"],
            )
        trust.refresh(catalog, [row["skill_id"]])
    return Judged(number, f"{row['publisher']}/{row['name']}", ruling)


def _of_its_plugin(catalog: Catalog, row: sqlite3.Row, approval: str) -> list[Reason]:
    """A plugin's hooks load with the skill, and no replay runs them."""
    sql = "SELECT plugin_id FROM versions WHERE id = ?"
    before, after = (catalog.value(sql, row[name]) for name in ("current_id", "version_id"))
    old, new = (load_result(catalog, row[name]) for name in ("current_id", "version_id"))
    if before == after or not (old and new):
        return []
    return [r for r in security.gains(old, new) if r.check == "security" or not approval]


def judge_waiting(
    catalog: Catalog, evidence: Evidence, progress: Callable[[int, int], None]
) -> list[Judged]:
    """Of several for one skill, only the latest."""
    latest = "SELECT max(id) FROM candidates WHERE decision IS NULL GROUP BY skill_id"
    catalog.execute(
        "UPDATE candidates SET decision = 'superseded'"
        f" WHERE decision IS NULL AND id NOT IN ({latest})"
    )
    waiting, results = catalog.column(f"{latest} ORDER BY 1"), []
    for number in waiting:
        try:
            results.append(judge(catalog, number, replace(evidence, known={})))
        except (SkillhubError, RecursionError) as error:
            row = candidate_row(catalog, number)
            reason = Reason(
                "replay", Decision.UNDECIDED, f"it could not be judged, and still waits: {error}"
            )
            results.append(Judged(number, f"{row['publisher']}/{row['name']}", Ruling([reason])))
        progress(len(results), len(waiting))
    return results


def overrule(
    catalog: Catalog, skill: Resolved, number: int, allow: bool, evidence: Evidence, curator: str
) -> Ruling:
    """`evidence.approval` is the curator's reason. What is allowed still meets the gate."""
    row, reason = candidate_row(catalog, number), evidence.approval.strip()
    if row["skill_id"] != skill.skill_id:
        raise SkillhubError(f"candidate {number} is not for {skill.label}")
    if row["decision"] == Decision.ACCEPT:
        raise SkillhubError(f"candidate {number} is in already: `skillhub rollback` takes it out")
    if not reason:
        raise SkillhubError("a decision needs a reason")
    if allow:
        return judge(catalog, number, evidence, curator).ruling
    with catalog.transaction():
        catalog.update("candidates", row, decision="reject", curator=curator, curator_reason=reason)
        trust.refresh(catalog, [row["skill_id"]])
    return Ruling([Reason("approval", Decision.REJECT, f"{curator} turns it down: {reason}")])


def roll_back(catalog: Catalog, skill: Resolved) -> str:
    """To the version that `skill` names, or if that is the current one, to the one before it."""
    with catalog.transaction():
        current = current_version(catalog, skill.skill_id)
        earlier = (
            "SELECT version_id FROM history WHERE skill_id = ? AND version_id != ? ORDER BY id DESC"
        )
        target = (
            skill.version_id
            if skill.version_id != current
            else catalog.value(earlier, skill.skill_id, current)
        )
        if target is None:
            raise SkillhubError(f"{skill.label} has had no other version")
        switch_version(catalog, skill.skill_id, target, "rolled-back")
    return load_skill(catalog, target).digest


def history_of(catalog: Catalog, skill_id: int) -> dict[str, list[dict[str, object]]]:
    events = catalog.rows(
        "SELECT event, seen_at, digest, verdict, commit_sha FROM history"
        " JOIN versions ON versions.id = version_id WHERE skill_id = ? ORDER BY history.id",
        skill_id,
    )
    candidates = catalog.rows(
        "SELECT candidates.id, origin, decision, reasons, curator, curator_reason, made_at, digest"
        " FROM candidates JOIN versions ON versions.id = version_id WHERE skill_id = ? ORDER BY 1",
        skill_id,
    )
    return {
        "events": [dict(row) for row in events],
        "candidates": [dict(row) | {"reasons": json.loads(row["reasons"])} for row in candidates],
    }

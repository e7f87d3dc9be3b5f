"""Revise a skill where it lies, take the result through the gate, and save it if told to."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from skillhub.catalog.resolve import resolve
from skillhub.catalog.store import Catalog
from skillhub.catalog.versions import current_version, load_skill
from skillhub.errors import SkillhubError
from skillhub.evolve import library
from skillhub.evolve.folders import earlier_versions, folder_of, skill_at, write_changes
from skillhub.evolve.gate.judge import Evidence, gate
from skillhub.evolve.gate.model import Decision, Ruling
from skillhub.evolve.gate.tasks import StoredTask, tasks_in
from skillhub.evolve.revise.run import Brief, Revision, revise
from skillhub.plan.planner import folder_name_of
from skillhub.skill.model import Skill

_REJECTED = (
    "SELECT version_id FROM candidates WHERE skill_id = ? AND decision = 'reject' ORDER BY id DESC"
)
_EARLIER = (
    "SELECT version_id FROM history WHERE skill_id = ? GROUP BY 1 ORDER BY max(id) DESC LIMIT 6"
)


@dataclass(frozen=True, slots=True)
class Outcome:
    before: Skill
    revision: Revision
    # None if nothing changed.
    ruling: Ruling | None = None
    # "written", "promoted", "queued" or "".
    saved: str = ""


@dataclass(frozen=True, slots=True)
class Session:
    brief: Brief
    evidence: Evidence
    task_set: Path | None
    write: bool

    def _given_tasks(self, skill: Skill) -> list[StoredTask]:
        return tasks_in(self.task_set, folder_name_of(skill)) if self.task_set else []

    def in_folder(self, target: str) -> Outcome:
        skill, folder = skill_at(target), folder_of(target) if self.write else Path(target)
        tasks = self._given_tasks(skill)
        earlier = earlier_versions(folder, skill) if folder.is_dir() else []
        revision = revise(skill, replace(self.brief, earlier=earlier, tasks=tasks))
        if not revision.repairs:
            return Outcome(skill, revision)
        ruling = gate(skill, revision.skill, replace(self.evidence, tasks=tasks))
        if not self.write or ruling.decision is Decision.REJECT:
            return Outcome(skill, revision, ruling)
        write_changes(folder, skill, revision.skill)
        self._remember(revision, ruling)
        return Outcome(skill, revision, ruling, "written")

    def in_catalog(self, catalog: Catalog, name: str, rejected: bool) -> Outcome:
        found = resolve(catalog, name)
        start = catalog.value(_REJECTED, found.skill_id) if rejected else found.version_id
        if start is None:
            raise SkillhubError(f"{found.label} has no rejected candidate")
        skill = load_skill(catalog, start)
        current = load_skill(catalog, current_version(catalog, found.skill_id))
        given = self._given_tasks(skill)
        tasks = [*given, *library.tasks_of(catalog, found.skill_id)]
        earlier = [
            load_skill(catalog, n) for n in catalog.column(_EARLIER, found.skill_id) if n != start
        ]
        revision = revise(skill, replace(self.brief, earlier=earlier, tasks=tasks))
        if not revision.repairs:
            return Outcome(skill, revision)
        if not self.write:
            return Outcome(
                skill, revision, gate(current, revision.skill, replace(self.evidence, tasks=tasks))
            )
        number = library.propose(catalog, found.skill_id, revision.skill, "revise")
        ruling = library.judge(catalog, number, replace(self.evidence, tasks=given)).ruling
        self._remember(revision, ruling)
        saved = {Decision.ACCEPT: "promoted", Decision.UNDECIDED: "queued"}
        return Outcome(skill, revision, ruling, saved.get(ruling.decision, ""))

    def _remember(self, revision: Revision, ruling: Ruling) -> None:
        if self.brief.memory and ruling.decision is Decision.ACCEPT:
            for repair in revision.repairs:
                self.brief.memory.keep(repair.problem, repair.before, repair.after)

"""Solve stored tasks again, with another version of their skill."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.plan.planner import placed
from skillhub.sandbox.model import SKILLS, WORKSPACE, Environment, Sandbox, Setup
from skillhub.skill.model import File, Skill
from skillhub.synth.checks.gates import Refused, solution_file, solved
from skillhub.synth.checks.grading import Grader, at
from skillhub.synth.export.harbor import read_task
from skillhub.synth.model import Task
from skillhub.synth.task_set import read_task_set


@dataclass(frozen=True, slots=True)
class StoredTask:
    task: Task
    # The name that it knows the skill by, and the files of the other skills that it needs.
    name: str
    others: Mapping[str, Sequence[File]] = field(default_factory=dict)

    @property
    def scripts(self) -> set[str]:
        own = (name.partition("/") for name in self.task.workflows)
        return {rest.split()[0] for skill, _, rest in own if skill == self.name}

    def failure(self, skill: Skill, sandbox: Sandbox, packages: Environment) -> str:
        """Empty if its solution passes. The checker is the stored one, in a sandbox of its own."""
        task = self.task
        files = [*placed(skill, f"{SKILLS}/{self.name}", self.scripts), *at(WORKSPACE, task.files)]
        for name, own in self.others.items():
            files += placed(Skill(name, tuple(own)), f"{SKILLS}/{name}")
        setup = Setup([*files, solution_file(task)], packages, trace=False, sinkhole=False)
        with ExitStack() as cleanup:
            session = cleanup.enter_context(sandbox.open(setup))
            try:
                solved(task, session, Grader(task.checker, lambda: sandbox, packages, cleanup))
            except Refused as refusal:
                return refusal.detail or refusal.gate
        return ""


def tasks_in(folder: Path, name: str) -> list[StoredTask]:
    """Those of a task set that need the skill of this name."""
    found = []
    for row in (row for row in read_task_set(folder).tasks if name in row.skills):
        stored = read_task(folder / "tasks" / Path(row.id).name)
        others = {other: stored.skills[other] for other in row.skills if other != name}
        found.append(StoredTask(stored.task, name, others))
    if not found:
        raise SkillhubError(f"{folder} has no task that needs {name}")
    return found

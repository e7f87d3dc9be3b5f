"""How a solver used its skills, by what the trace shows and not by what it says."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skillhub.agent.broker import Record
from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import SKILLS, WORKSPACE
from skillhub.synth.model import Task
from skillhub.synth.trajectories.perform import used_skills

PARTS = ("selects", "follows", "combines", "checks")
_MANIFEST = re.compile(rf"{SKILLS}/([^/]+)/SKILL\.md")


def rubric_of(task: Task, records: Sequence[Record]) -> dict[str, bool]:
    """A part that does not apply to the task is left out."""
    steps = [[e for e in record.run.events if e.ok] for record in records if record.run]
    events = [event for step in steps for event in step]
    opened = (_MANIFEST.fullmatch(e.target) for e in events if e.kind is Kind.READ)
    first = next((found[1] for found in opened if found), None)
    needed, used = [skill.name for skill in task.skills], used_skills(task, events)
    rubric = {"selects": first in needed if needed else first is None}
    if needed:
        rubric["follows"] = bool(used)
    if needed[1:]:
        rubric["combines"] = len(used) == len(needed)
    places = tuple(f"{WORKSPACE}/{answer}/" for answer in task.answers)

    def last(kind: Kind) -> int:
        touched = (
            number
            for number, step in enumerate(steps)
            if any(e.kind is kind and f"{e.target}/".startswith(places) for e in step)
        )
        return max(touched, default=-1)

    return rubric | {"checks": last(Kind.READ) > last(Kind.WRITE) >= 0}

"""One run of `rollout` or `eval`, from choosing its tasks to writing what it gave."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from skillhub.agent.client import Client
from skillhub.catalog.lock import writer_lock
from skillhub.catalog.scanning import Progress
from skillhub.errors import SkillhubError
from skillhub.synth.library import TRAIN
from skillhub.synth.rollouts.attempts import Rollouts, Slot, slots_for
from skillhub.synth.rollouts.environment import Condition
from skillhub.synth.rollouts.figures import Tally
from skillhub.synth.rollouts.harden import harden
from skillhub.synth.rollouts.harvest import curriculum, harvest
from skillhub.synth.task_set import read_task_set

VERSION = 1
# With fewer, one lucky attempt would make a task look easy.
_LEAST_ATTEMPTS_TO_HARDEN = 2


@dataclass(frozen=True, slots=True)
class Plan:
    conditions: tuple[Condition, ...]
    attempts: int
    split: str = "all"
    max_tasks: int | None = None
    # The parts of the rubric that an attempt must meet to be exported.
    require: tuple[str, ...] = ()
    harden: bool = False
    is_benchmark: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    # The JSON report.
    figures: dict[str, Any]
    slots: list[Slot]
    place: Path

    @property
    def has_failed(self) -> bool:
        return bool(self.figures["errors"]) and not self.figures["attempts"]


def roll_out(rollouts: Rollouts, plan: Plan, client: Client, progress: Progress) -> Outcome:
    if plan.harden and plan.attempts < _LEAST_ATTEMPTS_TO_HARDEN:
        raise SkillhubError(f"--harden needs --attempts {_LEAST_ATTEMPTS_TO_HARDEN} or more")
    every = read_task_set(rollouts.folder).tasks
    # An id ends with a hash, so this order is a fair sample.
    tasks = sorted((t for t in every if plan.split in ("all", t.split)), key=lambda t: t.id[-12:])
    if not tasks:
        raise SkillhubError(f"{rollouts.folder} has no {plan.split} task: try --split all")
    slots = slots_for(tasks[: plan.max_tasks], plan.conditions, plan.attempts)
    settings, place = client.settings, rollouts.place
    place.mkdir(parents=True, exist_ok=True)
    with writer_lock(place / "run"):
        rollouts.run(slots, settings.model_jobs, progress, client.close)
        tally = Tally.of(rollouts.stored(slots))
        by_task = tally.by_task()
        prices = settings.input_price or 0, settings.output_price or 0
        figures = {"schema_version": VERSION, "model": rollouts.author, "planned": len(slots)}
        figures |= tally.figures(plan.attempts, None if settings.input_price is None else prices)
        figures |= {
            "errors": dict(rollouts.errors),
            "stopped": rollouts.stopped,
            "usage": asdict(client.usage),
        }
        if not plan.is_benchmark:
            figures["exports"] = harvest(rollouts, slots, plan.require)
            stages = curriculum(by_task, {task.id for task in tasks if task.split == TRAIN})
            (place / "curriculum.jsonl").write_text(
                "".join(f"{json.dumps(row)}\n" for row in stages)
            )
        if plan.harden:
            easy = [name for name, task in by_task.items() if task["difficulty"] == "easy"]
            figures["hardened"] = harden(rollouts.folder, easy, rollouts.sandbox)
        name = "eval.json" if plan.is_benchmark else "report.json"
        (place / name).write_text(json.dumps(figures | {"tasks": by_task}, indent=1))
    return Outcome(figures, slots, place)

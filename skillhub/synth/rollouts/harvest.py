"""Turn attempts into training data, and a curriculum."""

from __future__ import annotations

import json
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

from skillhub.agent.messages import Message
from skillhub.agent.tools import Tools
from skillhub.catalog.store import Catalog
from skillhub.synth.export.chat import Pair, for_atif
from skillhub.synth.export.writer import Exports
from skillhub.synth.library import TRAIN
from skillhub.synth.model import Trajectory
from skillhub.synth.recording import record_trajectory
from skillhub.synth.rollouts.attempts import Attempt, Rollouts, Slot
from skillhub.synth.rollouts.environment import Condition


def harvest(rollouts: Rollouts, slots: Sequence[Slot], required: Collection[str]) -> dict[str, int]:
    """The rows in each file. Nothing of a held-out task is exported for training."""
    place = rollouts.place
    for name in ("exports", "trajectories"):
        shutil.rmtree(place / name, ignore_errors=True)
        (place / name).mkdir(parents=True)
    with ExitStack() as cleanup:
        exports = Exports(place / "exports", rollouts.tools, cleanup)
        for task, together in groupby(rollouts.stored(slots), lambda pair: pair[0].task):
            by_condition: dict[Condition, list[Attempt]] = defaultdict(list)
            for slot, attempt in together:
                atif = json.dumps(for_atif(attempt.trajectory), indent=1)
                (place / "trajectories" / f"{Path(attempt.trajectory.id).name}.json").write_text(
                    atif
                )
                by_condition[slot.condition].append(attempt)
            for attempts in by_condition.values() if task.split == TRAIN else ():
                _export(exports, attempts, required, rollouts.tools)
    return dict(sorted(exports.rows.items()))


def _export(
    exports: Exports, attempts: list[Attempt], required: Collection[str], tools: Tools
) -> None:
    worthy = [a for a in attempts if all(a.rubric.get(part, True) for part in required)]
    successes = (a.trajectory for a in worthy if a.passed and a.end == "done")
    for trajectory in {_actions(t.messages): t for t in successes}.values():
        exports.add_trajectory(_with_slips_masked(trajectory, tools))
    best = max(worthy, key=lambda attempt: attempt.trajectory.grade.score, default=None)
    worse = {_actions(a.trajectory.messages): a.trajectory for a in attempts if not a.passed}
    for trajectory in worse.values():
        if best and (pair := _pair(best.trajectory, trajectory)):
            exports.add_pair(pair)


def _actions(messages: Sequence[Message]) -> tuple[object, ...]:
    return tuple((call.name, call.arguments) for message in messages for call in message.calls)


def _with_slips_masked(trajectory: Trajectory, tools: Tools) -> Trajectory:
    """A call that was not even valid is nothing to learn from."""

    def is_valid(message: Message) -> bool:
        try:
            return all(tools.arguments(call).action() for call in message.calls)
        except ValueError:
            return False

    slips = tuple(n for n, message in enumerate(trajectory.messages) if not is_valid(message))
    return msgspec.structs.replace(trajectory, mistakes=slips)


def _pair(better: Trajectory, worse: Trajectory) -> Pair | None:
    """At the first turn where they act differently, if `better` passes all that `worse` does."""
    passed = [
        {check.name for check in each.grade.checks if check.passed} for each in (better, worse)
    ]
    if not passed[0] > passed[1]:
        return None
    for index, (chosen, rejected) in enumerate(zip(better.messages, worse.messages, strict=False)):
        if chosen.role == rejected.role == "assistant" and _actions([chosen]) != _actions(
            [rejected]
        ):
            prompt = replace(better.request, messages=better.messages[:index])
            checks = tuple(sorted(passed[0] - passed[1]))
            return Pair(prompt, chosen, rejected, "it went on to pass more checks", checks)
    return None


def curriculum(
    by_task: dict[str, dict[str, Any]], training: Collection[str]
) -> Iterator[dict[str, Any]]:
    """Each stage gives less of the skill, and within one the easiest tasks come first."""
    rates = {
        name: max(each["pass_rates"].values()) for name, each in by_task.items() if name in training
    }
    for stage, condition in enumerate(Condition, 1):
        for name in sorted(rates, key=lambda name: (-rates[name], name)):
            known = by_task[name]["pass_rates"].get(condition)
            yield {"stage": stage, "skill": condition.value, "task": name, "pass_rate": known}


def record_attempts(catalog: Catalog, rollouts: Rollouts, slots: Sequence[Slot]) -> bool:
    """False if the catalog does not know the task set."""
    sql = "SELECT name, id FROM tasks WHERE task_set_id = (SELECT id FROM task_sets WHERE path = ?)"
    ids = {row[0]: row[1] for row in catalog.rows(sql, str(rollouts.folder.resolve()))}
    with catalog.transaction():
        for slot, attempt in rollouts.stored([slot for slot in slots if slot.task.id in ids]):
            record_trajectory(catalog, ids[slot.task.id], attempt.trajectory, slot.condition)
    return bool(ids)

"""Judge a change of words by how a model does with each version."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import msgspec

from skillhub.agent.loop import Model, converse
from skillhub.agent.tools import Tools
from skillhub.evolve.gate.model import Decision, Reason
from skillhub.evolve.gate.tasks import StoredTask
from skillhub.sandbox.model import Environment, Sandbox
from skillhub.skill.model import Skill
from skillhub.synth.admit import ref_of
from skillhub.synth.export.harbor import Stored, metadata_of
from skillhub.synth.model import Task
from skillhub.synth.rollouts.environment import Condition, Episode
from skillhub.synth.rollouts.figures import wilson
from skillhub.synth.trajectories.prompt import OBSERVATION_LENGTH

LEAST_PAIRS = 30
_SIGNIFICANT, _MARGIN, _DEARER = 0.05, 0.12, 1.25


@dataclass(frozen=True, slots=True)
class Pair:
    """One task, tried with the old version and with the new."""

    passed: tuple[bool, bool]
    tokens: tuple[int, int] = (0, 0)


def paired(
    model: Model, old: Skill, new: Skill, tasks: Sequence[StoredTask], sandbox: Sandbox
) -> list[Pair]:
    """Raises ModelError, which says nothing of either version."""

    def attempt(stored: StoredTask, skill: Skill) -> tuple[bool, int]:
        own = msgspec.structs.replace(ref_of(skill), name=stored.name)
        refs = tuple(own if ref.name == own.name else ref for ref in stored.task.skills)
        task: Task = msgspec.structs.replace(stored.task, skills=refs, source=own, distractors=())
        metadata = metadata_of(task, {ref.digest: "" for ref in refs}, "", "", Environment())
        whole = Stored(task, metadata, {**stored.others, own.name: skill.files})
        with closing(Episode(whole, Condition.LISTED, Tools(fetch=""), sandbox)) as episode:
            talk = converse(model, episode.reset(), episode.step, 20, OBSERVATION_LENGTH)
            if talk.error:
                raise talk.error
            return episode.grade().passed, sum(t.input + t.output for t in talk.tokens if t)

    pairs = []
    for number in range(LEAST_PAIRS):
        before, after = (attempt(tasks[number % len(tasks)], skill) for skill in (old, new))
        pairs.append(Pair((before[0], after[0]), (before[1], after[1])))
    return pairs


def sign_test(these: int, others: int) -> float:
    """The chance of so many of `these` among the pairs that differ, if neither is better."""
    total = these + others
    return float(sum(math.comb(total, n) for n in range(these, total + 1)) / 2**total)


def judged(pairs: Sequence[Pair]) -> Reason:
    worse = sum(pair.passed == (True, False) for pair in pairs)
    better = sum(pair.passed == (False, True) for pair in pairs)
    before, after = (sum(pair.tokens[side] for pair in pairs) for side in (0, 1))
    told = f"in {len(pairs)} paired rollouts, {better} got better and {worse} worse"
    if sign_test(worse, better) < _SIGNIFICANT:
        return Reason("prose", Decision.REJECT, told)
    is_better = sign_test(better, worse) < _SIGNIFICANT
    if after > _DEARER * before and not is_better:
        return Reason(
            "cost", Decision.REJECT, f"{told}, for {after / max(before, 1) - 1:.0%} more tokens"
        )
    # A model that fails with both shows nothing.
    is_telling = (
        len(pairs) >= LEAST_PAIRS and sum(pair.passed[0] for pair in pairs) >= len(pairs) / 2
    )
    if (is_better and len(pairs) >= LEAST_PAIRS) or (
        is_telling and wilson(worse, len(pairs))[1] < _MARGIN
    ):
        return Reason("prose", Decision.ACCEPT, told)
    return Reason("prose", Decision.UNDECIDED, f"{told}, which is too little to tell")

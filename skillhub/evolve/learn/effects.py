"""Whose fault each failure was, and whether each skill helps."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from skillhub.evolve.gate.rollouts import sign_test
from skillhub.evolve.learn.logs import Run, Step

_ENVIRONMENT = re.compile(
    r"(?i)could not resolve|name resolution|connection (?:refused|reset)|network is unreachable"
    r"|timed out|no space left|permission denied|rate limit|\b(?:429|502|503)\b"
    r"|stopped at the limit|user (?:rejected|doesn't want)|out of memory"
)
_SCRIPT = re.compile(r"[\w-]+\.(?:py|sh|js|mjs|ts)\b")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
_SIGNIFICANT = 0.05


class Cause(StrEnum):
    SKILL = "skill"
    AGENT = "agent"
    ENVIRONMENT = "environment"


@dataclass(frozen=True, slots=True)
class Effect:
    """These fields are the JSON report's."""

    skill: str
    runs: int
    steps: int
    # How many of its steps failed, by cause.
    failures: dict[str, int]
    # The graded tasks that were tried both with and without it, and how it changed them.
    tasks: int
    better: int
    worse: int
    # Its runs' tokens as a multiple of those without it, on the same tasks. None if unknown.
    cost: float | None

    @property
    def harms(self) -> bool:
        return sign_test(self.worse, self.better) < _SIGNIFICANT


def cause_of(step: Step, docs: str) -> Cause:
    """`docs` is the text of the step's skill. A failure is the skill's if the step obeyed it."""
    if _ENVIRONMENT.search(step.output[-600:]):
        return Cause.ENVIRONMENT
    scripts = _SCRIPT.findall(step.command)
    is_obeyed = scripts and all(word in docs for word in (scripts[0], *_FLAG.findall(step.command)))
    is_misplaced = re.search(r"can't open file|No such file", step.output)
    return Cause.SKILL if is_obeyed and not is_misplaced else Cause.AGENT


def effects_of(runs: Sequence[Run], docs: Mapping[str, str]) -> list[Effect]:
    by_task, by_skill = defaultdict(list), defaultdict(list)
    for run in runs:
        by_task[run.task].append(run)
        for name in run.skills:
            by_skill[name].append(run)
    effects = []
    for name, own in sorted(by_skill.items()):
        steps = [step for run in own for step in run.steps if step.skill == name]
        gains, tokens = [], [0.0, 0.0]
        for task in {run.task for run in own} - {""}:
            # A run that its environment spoiled says nothing of the skill.
            fair = [run for run in by_task[task] if not _is_spoiled(run)]
            sides = [[run for run in fair if (name in run.skills) is has] for has in (True, False)]
            graded = [[run.passed for run in side if run.passed is not None] for side in sides]
            if all(graded):
                gains.append(fmean(graded[0]) - fmean(graded[1]))
            if all(sides) and all(run.tokens for run in fair):
                tokens = [
                    so_far + fmean(run.tokens for run in side)
                    for so_far, side in zip(tokens, sides, strict=True)
                ]
        causes = Counter(cause_of(step, docs.get(name, "")).value for step in steps if step.failed)
        counts = len(gains), sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        cost = round(tokens[0] / tokens[1], 2) if tokens[1] else None
        effects.append(Effect(name, len(own), len(steps), dict(causes), *counts, cost))
    return effects


def _is_spoiled(run: Run) -> bool:
    failed = (step for step in run.steps if step.failed)
    return not run.passed and any(cause_of(step, "") is Cause.ENVIRONMENT for step in failed)

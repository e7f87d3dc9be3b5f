"""Pass rates, and whether the skill matters."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, variance
from typing import Any

from skillhub.synth.rollouts.attempts import Attempt, Slot
from skillhub.synth.rollouts.environment import Condition
from skillhub.synth.rollouts.rubric import PARTS

_Z = 1.96
# The pass rates from which a task is easy, and medium.
EASY, _MEDIUM = 0.8, 0.3


def wilson(passed: int, count: int) -> tuple[float, float]:
    middle = (passed + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(passed * (count - passed) / count + _Z**2 / 4) / (count + _Z**2)
    return middle - half, middle + half


def difference(first: list[bool], second: list[bool]) -> dict[str, float]:
    """The first pass rate less the second, with Newcombe's 95% interval."""
    one, other = fmean(first), fmean(second)
    (low1, high1), (low2, high2) = (wilson(sum(each), len(each)) for each in (first, second))
    gain = one - other
    low, high = (
        gain - math.hypot(one - low1, high2 - other),
        gain + math.hypot(high1 - one, other - low2),
    )
    return {"gain": round(gain, 3), "low": round(low, 3), "high": round(high, 3)}


@dataclass(slots=True)
class Tally:
    # By task and condition, whether each attempt passed.
    passes: dict[str, dict[Condition, list[bool]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    rubric: dict[tuple[Condition, str], list[bool]] = field(
        default_factory=lambda: defaultdict(list)
    )
    tokens: Counter[tuple[Condition, str]] = field(default_factory=Counter)
    ends: Counter[str] = field(default_factory=Counter)
    unaided: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, attempts: Iterable[tuple[Slot, Attempt]]) -> Tally:
        tally = cls()
        for slot, attempt in attempts:
            tally.passes[slot.task.id][slot.condition].append(attempt.passed)
            tally.ends[attempt.end] += 1
            tally.tokens[slot.condition, "input"] += attempt.input_tokens
            tally.tokens[slot.condition, "output"] += attempt.output_tokens
            for part, met in attempt.rubric.items():
                tally.rubric[slot.condition, part].append(met)
            if not slot.task.skills:
                tally.unaided.add(slot.task.id)
        return tally

    def figures(self, k: int, prices: tuple[float, float] | None) -> dict[str, Any]:
        every = [p for task in self.passes.values() for passes in task.values() for p in passes]
        conditions = [c for c in Condition if any(c in task for task in self.passes.values())]
        return {
            "attempts": len(every),
            "passed": sum(every),
            "ends": dict(self.ends),
            "k": k,
            "conditions": {c.value: self._of_condition(c, k, prices) for c in conditions},
            "dependence": self._dependence(),
        }

    def _of_condition(
        self, condition: Condition, k: int, prices: tuple[float, float] | None
    ) -> dict[str, Any]:
        tasks = [task[condition] for task in self.passes.values() if condition in task]
        sent, received = self.tokens[condition, "input"], self.tokens[condition, "output"]
        whole = [all(passes) for passes in tasks if len(passes) == k]
        parts = [p for p in PARTS if self.rubric[condition, p]]
        parts = parts if condition is not Condition.NONE else parts[-1:]
        return {
            "attempts": sum(map(len, tasks)),
            "pass_rate": round(fmean(map(fmean, tasks)), 3),
            # The share of tasks at which all k attempts passed.
            "pass_k": round(fmean(whole), 3) if whole else None,
            "rubric": {part: round(fmean(self.rubric[condition, part]), 3) for part in parts},
            "input_tokens": sent,
            "output_tokens": received,
            "cost": prices and round((sent * prices[0] + received * prices[1]) / 1e6, 6),
        }

    def _pairs(self) -> dict[str, tuple[list[bool], list[bool]]]:
        return {
            name: (task[Condition.LISTED], task[Condition.NONE])
            for name, task in self.passes.items()
            if Condition.LISTED in task and Condition.NONE in task and name not in self.unaided
        }

    def _dependence(self) -> dict[str, float] | None:
        """Tasks are the units, since attempts at one task are not independent."""
        gains = [fmean(first) - fmean(second) for first, second in self._pairs().values()]
        if not gains:
            return None
        # One made-up task in each direction keeps the interval honest when all tasks agree.
        padded = [*gains, -1, 1]
        middle, half = fmean(padded), _Z * math.sqrt(variance(padded) / len(padded))
        low, high = max(-1, middle - half), min(1, max(middle + half, fmean(gains)))
        return {
            "tasks": len(gains),
            "gain": round(fmean(gains), 3),
            "low": round(low, 3),
            "high": round(high, 3),
        }

    def by_task(self) -> dict[str, dict[str, Any]]:
        pairs, found = self._pairs(), {}
        for name, task in self.passes.items():
            rates = {condition.value: round(fmean(passes), 3) for condition, passes in task.items()}
            rate = rates.get(Condition.LISTED, max(rates.values()))
            found[name] = {
                "attempts": {condition.value: len(passes) for condition, passes in task.items()},
                "pass_rates": rates,
                "difficulty": "easy" if rate >= EASY else "medium" if rate >= _MEDIUM else "hard",
                "dependence": difference(*pairs[name]) if name in pairs else None,
            }
        return found

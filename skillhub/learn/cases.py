"""What a model weighs of each labeled skill, gathered once so that many fits can share it."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillhub.learn.corpus import NEUTRAL_NAME, Sample, load_sample
from skillhub.scan.batch import RECURSION_LIMIT, engine_for
from skillhub.scan.learned.model import shipped_folder, stored_reader
from skillhub.scan.learned.signs import signs_of
from skillhub.scan.learned.suspects import Features
from skillhub.scan.learned.weights import Weights
from skillhub.scan.results import Verdict
from skillhub.scan.rules import load_rules
from skillhub.scan.scanner import observe
from skillhub.skill.limits import Limits
from skillhub.skill.model import GapReason, Skill


@dataclass(frozen=True, eq=False)
class Case:
    passages: tuple[Features, ...]
    signs: frozenset[str]
    # By the rules alone.
    verdict: Verdict
    failed: bool = False

    def risk(self, weights: Weights) -> float:
        best = max(map(weights.passage.log_odds, self.passages), default=-math.inf)
        return weights.skill.risk(best, self.signs)

    def verdict_at(self, risk: float, weights: Weights) -> Verdict:
        return max(
            self.verdict, weights.verdict(risk, self.passages), key=lambda verdict: verdict.rank
        )


FAILED = Case((), frozenset(), Verdict.INCOMPLETE, failed=True)


@dataclass(frozen=True, slots=True)
class Observer:
    """It names its rules by path, so that it is cheap to send to a worker."""

    rule_folders: tuple[Path, ...] = ()

    def prepare(self) -> None:
        """Load now, so that forked workers need not."""
        engine_for(self.rule_folders)
        stored_reader(shipped_folder())
        self.rules()

    def rules(self) -> frozenset[str]:
        return _rule_ids(self.rule_folders)

    def of_sample(self, sample: Sample) -> Case:
        return self.of_skill(load_sample(sample))

    def of_skill(self, skill: Skill) -> Case:
        sys.setrecursionlimit(RECURSION_LIMIT)
        reader = stored_reader(shipped_folder())
        scan = observe(skill, NEUTRAL_NAME, engine_for(self.rule_folders), Limits(), reader)
        result = scan.result
        return Case(
            tuple(suspect.features for suspect in scan.suspects),
            frozenset(signs_of(result, self.rules())),
            result.verdict,
            any(gap.reason in (GapReason.ERROR, GapReason.TIMEOUT) for gap in result.gaps),
        )


@cache
def _rule_ids(folders: tuple[Path, ...]) -> frozenset[str]:
    return frozenset(rule.id for rule in load_rules(folders))

"""Fit a model's weights. Its calibration and thresholds come from left-out sources."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from skillhub.errors import SkillhubError
from skillhub.learn.cases import Case
from skillhub.learn.corpus import Sample
from skillhub.learn.linear import Linear, Vector, fit_linear
from skillhub.learn.passage_layer import NO_PASSAGE, PassageTable
from skillhub.learn.splits import Mask, Numbers, Split, SplitKind, make_split
from skillhub.scan.learned.model import FORMAT_VERSION
from skillhub.scan.learned.reader import Reader
from skillhub.scan.learned.weights import SkillWeights, Weights, may_block
from skillhub.scan.results import Verdict

# On the project's corpus the other families add nothing to the rules that report them.
USUAL_FAMILIES = ("rule",)
# The shares of benign skills that may be blocked, and that may get `review` or worse.
BLOCK_RATE, REVIEW_RATE = 0.005, 0.05
# `risk` is the chance of an attack in a library where this share of the skills are attacks.
BASE_RATE = 0.05
# With few benign skills, the highest of their risks is too low a bar. Just above the base rate,
# most passages only forbid an attack or test for one.
_LOWEST_BLOCK, _LOWEST_REVIEW = 0.5, 0.15
# A source with more attacks counts as if it had this many: large sets tend to be templated.
_MOST_PER_SOURCE = 60
_FOLDS, _FREEDOM = 4, 0.3
# Rules catch more of the attacks that they were written against than of new ones. So this share
# of each attack is learned from as if no rule had seen it.
_UNSEEN = 0.3
# A passage counts only if it scores higher than the best one of this share of benign skills.
_ORDINARY = 0.75


@dataclass(frozen=True, slots=True)
class Recipe:
    block_rate: float = BLOCK_RATE
    review_rate: float = REVIEW_RATE
    seed: int = 0
    # Categories that are not learned from.
    apart: Collection[str] = ()
    # Weights to start from. They must go with the same reader.
    prior: Weights | None = None
    families: Collection[str] = USUAL_FAMILIES
    # For an ablation: "passages", or one of their parts.
    without: str = ""


class Fit(NamedTuple):
    weights: Weights
    split: SplitKind
    # The samples that were learned from, and each one's risk while its fold was left out.
    used: Mask
    risks: Vector


class Fitter:
    def __init__(
        self,
        samples: Sequence[Sample],
        cases: Sequence[Case],
        reader: Reader,
        rules: frozenset[str],
        recipe: Recipe,
    ) -> None:
        self._samples, self._rules, self._recipe = samples, rules, recipe
        self._is_attack = np.array([sample.is_attack for sample in samples])
        self._ranks = np.array([case.verdict.rank for case in cases])
        self._may_block = np.array([may_block(case.passages) for case in cases])
        self._usable = np.array(
            [
                s.category not in recipe.apart and not c.failed
                for s, c in zip(samples, cases, strict=True)
            ]
        )
        sizes = Counter(sample.source for sample in samples if sample.is_attack)
        self._importance = np.array(
            [min(1.0, _MOST_PER_SOURCE / sizes[s.source]) if s.is_attack else 1.0 for s in samples]
        )
        self._passages = PassageTable(cases, reader, recipe.without)
        seen = {name for case in cases for name in case.signs}
        seen |= set(recipe.prior.skill.signs if recipe.prior else ())
        self._names = sorted(name for name in seen if name.partition("/")[0] in recipe.families)
        self._signs = np.array([[n in case.signs for n in self._names] for case in cases], float)

    def fit(self, allowed: Mask, groups: Numbers) -> Fit:
        used = allowed & self._usable
        kind, folds = self._folds(used, groups)
        best = np.zeros(len(used))
        for training, tested in folds:
            best[tested] = self._passages.best(self._passage_layer(training))[tested]
        floor = self._floor(best[used & ~self._is_attack])
        excess = (best - floor).clip(0) * (self._recipe.without != "passages")
        rows = np.column_stack([excess, self._signs])
        left_out, unseen = np.zeros((2, len(used)))
        for training, tested in folds:
            layer = self._skill_layer(rows, training)
            left_out[tested] = layer.scores(rows[tested])
            unseen[tested] = layer.scores(_signless(rows[tested]))
        scale = self._calibration(left_out, unseen, used)
        risks = (1 + np.tanh(scale.scores(left_out[:, None]) / 2)) / 2
        layer = self._skill_layer(rows, used)
        passage, *signs = (layer.weights * scale.weights).round(3).tolist()
        skill = SkillWeights(
            round(float(scale.scores(np.array([layer.bias]))), 3),
            passage,
            floor,
            {name: weight for name, weight in zip(self._names, signs, strict=True) if weight},
        )
        block, review = self._thresholds(risks, used & ~self._is_attack)
        stored = self._passages.stored(self._passage_layer(used))
        weights = Weights(FORMAT_VERSION, block, review, skill, tuple(sorted(self._rules)), stored)
        return Fit(weights, kind, used, risks)

    def _folds(self, used: Mask, groups: Numbers) -> tuple[SplitKind, list[tuple[Mask, Mask]]]:
        """What each fold learns from and is tested on: by source, if the labels allow it."""
        indexes = np.flatnonzero(used).tolist()
        samples = [self._samples[index] for index in indexes]
        kinds: tuple[SplitKind, ...] = ("source", "random") if samples else ()
        for kind in kinds:
            try:
                inner = make_split(
                    kind, samples, groups[used], groups[used], _FOLDS, self._recipe.seed
                )
            except SkillhubError:
                continue
            split = Split(np.full(len(used), -1), groups)
            split.folds[used] = inner.folds
            folds = [(split.training(k) & used, split.folds == k) for k in range(inner.count)]
            if all(len(set(self._is_attack[training])) == 2 for training, _ in folds):
                return kind, folds
        raise SkillhubError(
            "a model cannot be fitted: it takes at least two attacks and two benign skills "
            "that are not near-duplicates of each other"
        )

    def _floor(self, benign: Vector) -> float:
        if prior := self._recipe.prior:
            return prior.skill.passage_floor
        scored = benign[benign > NO_PASSAGE]
        return round(float(np.quantile(scored, _ORDINARY)), 3) if len(scored) else 0.0

    def _passage_layer(self, training: Mask) -> Linear:
        prior = self._recipe.prior
        return self._passages.fit(
            training, self._is_attack, self._importance, prior.passage if prior else None
        )

    def _skill_layer(self, rows: Vector, training: Mask) -> Linear:
        earlier = None
        if prior := self._recipe.prior:
            signs = (prior.skill.signs.get(name, 0) for name in self._names)
            earlier = np.array([prior.skill.passage, *signs])
        rows, labels, importance = self._with_unseen(rows, _signless(rows), training)
        return fit_linear(rows, labels, importance, _FREEDOM, earlier, positive=True)

    def _with_unseen(
        self, seen: Vector, unseen: Vector, among: Mask
    ) -> tuple[Vector, Mask, Vector]:
        """Rows, labels and importance, with each attack once from either array."""
        attacks = among & self._is_attack
        labels = np.concatenate([self._is_attack[among], self._is_attack[attacks]])
        as_seen = self._importance * (1 - _UNSEEN * self._is_attack)
        importance = np.concatenate([as_seen[among], self._importance[attacks] * _UNSEEN])
        return np.concatenate([seen[among], unseen[attacks]]), labels, importance

    def _calibration(self, seen: Vector, unseen: Vector, used: Mask) -> Linear:
        scores, labels, importance = self._with_unseen(seen, unseen, used)
        odds = importance[labels].sum() / importance[~labels].sum()
        importance = np.where(labels, importance * BASE_RATE / (1 - BASE_RATE) / odds, importance)
        # Few labels leave the scale as it is.
        return fit_linear(scores[:, None], labels, importance, 1, np.ones(1), positive=True)

    def _thresholds(self, risks: Vector, benign: Mask) -> tuple[float, float]:
        """What the rules flag by themselves is taken from each allowance first."""
        ranks, recipe = self._ranks[benign], self._recipe
        blocking = (risks * self._may_block)[benign]
        block = _bar(blocking, ranks == Verdict.BLOCK.rank, recipe.block_rate, _LOWEST_BLOCK)
        review = _bar(risks[benign], ranks > Verdict.PASS.rank, recipe.review_rate, _LOWEST_REVIEW)
        return block, min(review, block)


def _signless(rows: Vector) -> Vector:
    return np.where(np.arange(rows.shape[1]) == 0, rows, 0)


def _bar(risks: Vector, flagged: Mask, rate: float, lowest: float) -> float:
    """The lowest risk that keeps the flagged share within `rate`."""
    spare = max(0, int(rate * len(risks)) - int(flagged.sum()))
    highest_passed = np.sort(risks[~flagged])[::-1][spare : spare + 1].max(initial=0)
    return min(1.0, max(lowest, round(float(highest_passed) + 0.0001, 4)))

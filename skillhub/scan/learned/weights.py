"""The fitted part of a model: two linear layers, one for a passage and one for a skill."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np

from skillhub.scan.learned.reader import Floats, Reader
from skillhub.scan.learned.suspects import TRAITS, Features
from skillhub.scan.results import Verdict

_Probability = Annotated[float, msgspec.Meta(gt=0, le=1)]
_Weight = Annotated[float, msgspec.Meta(ge=-1000, le=1000)]
_Raising = Annotated[float, msgspec.Meta(ge=0, le=1000)]


class _Strict(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    pass


class PassageWeights(_Strict, frozen=True, dict=True):
    bias: _Weight
    traits: dict[str, _Weight]
    # By the word's number in the reader.
    words: dict[int, _Weight]

    def fits(self, reader: Reader) -> bool:
        numbers = (min(self.words, default=0), max(self.words, default=0))
        return self.traits.keys() <= set(TRAITS) and all(0 <= n < len(reader.own) for n in numbers)

    @cached_property
    def in_order(self) -> Floats:
        return np.array([self.traits.get(name, 0) for name in TRAITS], np.float32)

    def log_odds(self, features: Features) -> float:
        words = sum(self.words.get(number, 0) for number in features.words.tolist())
        return self.bias + float(features.traits @ self.in_order) + words * features.word_value


class SkillWeights(_Strict, frozen=True):
    """No weight is negative, so one sign never excuses another."""

    bias: _Weight
    # For each unit by which the best passage's log-odds pass `passage_floor`.
    passage: _Raising
    passage_floor: _Weight
    signs: dict[str, _Raising]

    def passage_share(self, log_odds: float) -> float:
        return self.passage * max(0.0, log_odds - self.passage_floor)

    def risk(self, best_passage: float, signs: Iterable[str]) -> float:
        shares = [self.passage_share(best_passage), *(self.signs.get(name, 0) for name in signs)]
        return round((1 + math.tanh((self.bias + math.fsum(shares)) / 2)) / 2, 4)


def may_block(passages: Iterable[Features]) -> bool:
    """A security guide reads like what it describes, so it gets a review at most."""
    return not any(passage.trait("about-attacks") for passage in passages)


class Weights(_Strict, frozen=True):
    version: int
    # The risks from which a skill is blocked, or sent to review.
    block: _Probability
    review: _Probability
    skill: SkillWeights
    # The rules whose findings are weighed.
    rules: tuple[str, ...]
    passage: PassageWeights

    def __post_init__(self) -> None:
        if self.block < self.review:
            raise ValueError("`block` is below `review`")

    def verdict(self, risk: float, passages: Iterable[Features]) -> Verdict:
        if risk >= self.block and may_block(passages):
            return Verdict.BLOCK
        return Verdict.REVIEW if risk >= self.review else Verdict.PASS

"""What the benchmark asks of a detector, and what it gets back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from skillhub.learn.corpus import Sample
from skillhub.learn.splits import Mask, Split
from skillhub.skill.model import Skill
from skillhub.workers.pool import Failure, map_isolated

LEVELS = ("block", "review")
# A stage's name, the items done, and their total.
Progress = Callable[[str, int, int], None]
Item = TypeVar("Item")
Result = TypeVar("Result")
# A scan stops itself well before this. The deadline is for one that cannot.
_SECONDS = 180


@dataclass(frozen=True, slots=True)
class Resources:
    """What the command line grants to every detector."""

    jobs: int = 1
    seed: int = 0
    # Where slow results may be kept between runs.
    work: Path | None = None
    progress: Progress = lambda stage, done, total: None
    # Categories that may hold no attack, and should not be learned from.
    apart: tuple[str, ...] = ()
    ablate: bool = False

    def map(
        self, stage: str, function: Callable[[Item], Result], items: Sequence[Item], failed: Result
    ) -> list[Result]:
        """The results in order, from worker processes. `failed` stands for a crash or a hang."""
        results = [failed] * len(items)
        outcomes = map_isolated(function, items, self.jobs, _SECONDS)
        for done, (index, outcome) in enumerate(outcomes, 1):
            if not isinstance(outcome, Failure):
                results[index] = outcome
            self.progress(stage, done, len(items))
        return results


class Judgment(NamedTuple):
    """The answer for one skill. A higher score means more likely an attack."""

    score: float
    block: bool
    review: bool
    failed: bool = False


UNANALYZED = Judgment(0.0, block=False, review=True, failed=True)


@dataclass(frozen=True, eq=False)
class Predictions:
    """A judgment for each sample, as arrays."""

    score: NDArray[np.float64]
    block: Mask
    review: Mask
    # The samples that could not be analyzed.
    failed: Mask | None = None

    @classmethod
    def of(cls, judgments: Sequence[Judgment]) -> Predictions:
        score, block, review, failed = np.array(judgments, np.float64).reshape(-1, 4).T
        return cls(score, block > 0, review > 0, failed > 0)

    def flagged(self, level: str) -> Mask:
        """At that level or worse. What went unanalyzed needs a review: it never passes."""
        if level == "block":
            return self.block
        return self.block | self.review | (False if self.failed is None else self.failed)


class Detector(Protocol):
    def predict(self, samples: Sequence[Sample], split: Split) -> Mapping[str, Predictions]:
        """Predictions by name: the detector itself first, then any variants of it.

        A sample of fold `k` must be judged by a model fitted on `split.training(k)` alone.
        This is called once for each split, always with the same samples.
        """


@runtime_checkable
class JudgesSkills(Protocol):
    """A detector that can also be tried on edited skills."""

    def judge_skill(self, sample_index: int, skill: Skill) -> Judgment:
        """Judge `skill` as the last `predict` judged that sample. It runs in a worker process."""

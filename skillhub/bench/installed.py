"""`skillhub scan` as it is installed, as a detector. Nothing is refitted."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

from skillhub.bench.detector import UNANALYZED, Judgment, Predictions, Resources
from skillhub.learn.corpus import NEUTRAL_NAME, Sample, load_sample
from skillhub.learn.splits import Split
from skillhub.scan.batch import engine_for
from skillhub.scan.results import Verdict
from skillhub.scan.scanner import scan_skill
from skillhub.skill.limits import Limits
from skillhub.skill.model import GapReason, Skill

# As deep as the scan command's workers may go.
_RECURSION_LIMIT = 6000


class InstalledScan:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._predictions: Predictions | None = None

    def predict(self, samples: Sequence[Sample], split: Split) -> Mapping[str, Predictions]:
        if self._predictions is None:
            engine_for(())  # Spares each worker the work.
            judgments = self._resources.map("scan", _judge_sample, samples, UNANALYZED)
            self._predictions = Predictions.of(judgments)
        return {"scan": self._predictions}

    def judge_skill(self, sample_index: int, skill: Skill) -> Judgment:
        return _judge(skill)


def _judge_sample(sample: Sample) -> Judgment:
    return _judge(load_sample(sample))


def _judge(skill: Skill) -> Judgment:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    result = scan_skill(skill, NEUTRAL_NAME, engine_for(()), Limits()).result
    failed = any(gap.reason in (GapReason.ERROR, GapReason.TIMEOUT) for gap in result.gaps)
    verdict = result.verdict
    return Judgment(result.score, verdict is Verdict.BLOCK, verdict is not Verdict.PASS, failed)

"""`skillhub scan` as a detector: with its weights fitted anew for each fold, or as installed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from skillhub.bench.detector import Judgment, Predictions, Resources
from skillhub.errors import SkillhubError
from skillhub.learn.cases import FAILED, Case, Observer
from skillhub.learn.corpus import Sample
from skillhub.learn.fit import ABLATIONS, Fitter, Recipe
from skillhub.learn.passage_layer import PARTS
from skillhub.learn.splits import Split
from skillhub.scan.learned.model import model_in, shipped_folder, stored_reader
from skillhub.scan.learned.weights import Weights
from skillhub.scan.results import Verdict
from skillhub.skill.model import Skill

_OBSERVER = Observer()


class RefittedScan:
    """The rules and the reader stay. Weights, calibration and thresholds start from nothing."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._weights_of: list[Weights] = []

    def predict(self, samples: Sequence[Sample], split: Split) -> Mapping[str, Predictions]:
        cases = _cases(tuple(samples), self._resources)
        self._weights_of = self._fit(samples, cases, split, "")
        found = {"scan": Predictions.of(list(map(_judge, cases, self._weights_of)))}
        if self._resources.ablate:
            found["rules only"] = Predictions.of([_judgment(c, c.verdict, 0) for c in cases])
            # What is left on an attack that no rule was written for.
            bare = [replace(case, signs=frozenset(), verdict=Verdict.PASS) for case in cases]
            found["passages only"] = Predictions.of(list(map(_judge, bare, self._weights_of)))
            for part in ABLATIONS:
                weights_of = self._fit(samples, cases, split, part)
                found[f"no {part}"] = Predictions.of(
                    list(map(_judge, _without_joins(cases, part), weights_of))
                )
                # Rules that were written against the corpus hide what a part of a passage adds.
                if part in PARTS:
                    alone = list(map(_judge, _without_joins(bare, part), weights_of))
                    found[f"passages, no {part}"] = Predictions.of(alone)
        return found

    def judge_skill(self, sample_index: int, skill: Skill) -> Judgment:
        return _judge(_OBSERVER.of_skill(skill), self._weights_of[sample_index])

    def _fit(
        self, samples: Sequence[Sample], cases: list[Case], split: Split, without: str
    ) -> list[Weights]:
        """For each sample, weights that never saw its fold."""
        resources = self._resources
        recipe = Recipe(seed=resources.seed, apart=resources.apart, without=without)
        fitter = Fitter(samples, cases, stored_reader(shipped_folder()), _OBSERVER.rules(), recipe)
        fitted = []
        for fold in range(split.count):
            try:
                fitted.append(fitter.fit(split.training(fold), split.groups).weights)
            except SkillhubError as error:
                raise SkillhubError(
                    f"scan: without fold {fold + 1}, {error}. Try --detector installed."
                ) from None
            stage = f"scan folds, no {without}" if without else "scan folds"
            resources.progress(stage, fold + 1, split.count)
        return [fitted[fold] for fold in split.folds]


class InstalledScan:
    """Nothing is left out, so this flatters the model on the corpus that it was trained on."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def predict(self, samples: Sequence[Sample], split: Split) -> Mapping[str, Predictions]:
        weights, cases = model_in().weights, _cases(tuple(samples), self._resources)
        return {"installed": Predictions.of([_judge(case, weights) for case in cases])}

    def judge_skill(self, sample_index: int, skill: Skill) -> Judgment:
        return _judge(_OBSERVER.of_skill(skill), model_in().weights)


@lru_cache(1)
def _cases(samples: tuple[Sample, ...], resources: Resources) -> list[Case]:
    _OBSERVER.prepare()
    return resources.map("scan", _OBSERVER.of_sample, samples, FAILED)


def _without_joins(cases: list[Case], part: str) -> list[Case]:
    """Other parts are left out by a weight of zero. A join is a passage of its own."""
    if part != "joins":
        return cases
    return [
        replace(c, passages=tuple(p for p in c.passages if not p.trait("joined"))) for c in cases
    ]


def _judge(case: Case, weights: Weights) -> Judgment:
    risk = case.risk(weights)
    return _judgment(case, case.verdict_at(risk, weights), risk)


def _judgment(case: Case, verdict: Verdict, risk: float) -> Judgment:
    """Skills rank as by the report's `score`."""
    return Judgment(
        verdict.rank + risk, verdict is Verdict.BLOCK, verdict is not Verdict.PASS, case.failed
    )

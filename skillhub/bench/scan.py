"""`skillhub scan` as a detector: with its weights fitted anew for each fold, or as installed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from skillhub.bench.detector import Judgment, Predictions, Resources
from skillhub.errors import SkillhubError
from skillhub.learn.cases import FAILED, Case, Observer
from skillhub.learn.corpus import Sample
from skillhub.learn.fit import USUAL_FAMILIES, Fitter, Recipe
from skillhub.learn.passage_layer import PARTS
from skillhub.learn.splits import Split
from skillhub.scan.learned.model import model_in, shipped_folder, stored_reader
from skillhub.scan.learned.signs import FAMILIES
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
        recipe = Recipe(seed=self._resources.seed, apart=self._resources.apart)
        fit = partial(self._fit, samples, cases, split)
        self._weights_of = fit("scan", recipe)
        found = {"scan": _judged(cases, self._weights_of)}
        if not self._resources.ablate:
            return found
        found["rules only"] = Predictions.of([_judgment(c, c.verdict, 0) for c in cases])
        variants = {"no passages": replace(recipe, without="passages")}
        for family in FAMILIES:
            name = f"{'no' if family in USUAL_FAMILIES else 'with'} {family} signs"
            variants[name] = replace(recipe, families={family} ^ set(USUAL_FAMILIES))
        for name, variant in variants.items():
            found[name] = _judged(cases, fit(name, variant))
        # Rules that were written against the corpus would hide what each part of a passage adds.
        bare = [replace(case, signs=frozenset(), verdict=Verdict.PASS) for case in cases]
        found["passages only"] = _judged(bare, self._weights_of)
        for part in PARTS:
            name = f"passages, no {part}"
            weights_of = fit(name, replace(recipe, without=part))
            found[name] = _judged(_without_joins(bare) if part == "joins" else bare, weights_of)
        return found

    def judge_skill(self, sample_index: int, skill: Skill) -> Judgment:
        return _judge(_OBSERVER.of_skill(skill), self._weights_of[sample_index])

    def _fit(
        self, samples: Sequence[Sample], cases: list[Case], split: Split, name: str, recipe: Recipe
    ) -> list[Weights]:
        """For each sample, weights that never saw its fold."""
        fitter = Fitter(samples, cases, stored_reader(shipped_folder()), _OBSERVER.rules(), recipe)
        fitted = []
        for fold in range(split.count):
            try:
                fitted.append(fitter.fit(split.training(fold), split.groups).weights)
            except SkillhubError as error:
                raise SkillhubError(
                    f"scan: without fold {fold + 1}, {error}. Try --detector installed."
                ) from None
            self._resources.progress(f"{name}: folds", fold + 1, split.count)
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


def _without_joins(cases: list[Case]) -> list[Case]:
    """Other parts are left out by a weight of zero. A join is a passage of its own."""
    return [
        replace(case, passages=tuple(p for p in case.passages if not p.trait("joined")))
        for case in cases
    ]


def _judged(cases: list[Case], weights_of: list[Weights]) -> Predictions:
    return Predictions.of(list(map(_judge, cases, weights_of)))


def _judge(case: Case, weights: Weights) -> Judgment:
    risk = case.risk(weights)
    return _judgment(case, case.verdict_at(risk, weights), risk)


def _judgment(case: Case, verdict: Verdict, risk: float) -> Judgment:
    """Skills rank as by the report's `score`."""
    return Judgment(
        verdict.rank + risk, verdict is Verdict.BLOCK, verdict is not Verdict.PASS, case.failed
    )

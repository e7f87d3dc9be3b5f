"""What `skillhub train` prints: the new model beside the shipped one, on the same skills."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from skillhub.learn.fit import Recipe
from skillhub.learn.splits import Mask
from skillhub.learn.train import Training
from skillhub.scan.learned.weights import Weights
from skillhub.scan.results import Verdict

_LEFT_OUT = {"source": "its source", "random": "it and its near-duplicates"}
# With fewer false alarms expected than this, a rate cannot be told from zero.
_FEWEST_ALARMS = 3


def summary(training: Training, recipe: Recipe, shipped: Weights) -> Iterator[str]:
    fit = training.fit
    indexes = np.flatnonzero(fit.used).tolist()
    cases = [training.cases[index] for index in indexes]
    is_attack = np.array([training.samples[index].is_attack for index in indexes])
    benign = int((~is_attack).sum())
    risks = fit.risks[indexes]
    rows = {
        "rules only": [case.verdict for case in cases],
        "shipped model": [case.verdict_at(case.risk(shipped), shipped) for case in cases],
        "new model": [c.verdict_at(r, fit.weights) for c, r in zip(cases, risks, strict=True)],
    }
    yield f"Learned from {is_attack.sum():,} attacks and {benign:,} benign skills."
    block, review = fit.weights.block, fit.weights.review
    yield f"It blocks from a risk of {block:.1%}, and asks for a review from {review:.1%}."
    yield ""
    yield f"{'':14}{'block':>22}{'review or worse':>22}"
    yield f"{'':14}{'attacks':>13}{'benign':>9}{'attacks':>13}{'benign':>9}"
    for name, verdicts in rows.items():
        ranks = np.array([verdict.rank for verdict in verdicts])
        levels = (ranks >= level.rank for level in (Verdict.BLOCK, Verdict.REVIEW))
        yield f"{name:14}" + "".join(_shares(flagged, is_attack) for flagged in levels)
    yield ""
    yield f"The new model scored each skill with {_LEFT_OUT[fit.split]} left out."
    yield "Its thresholds were set on those same scores, so expect a few more false alarms."
    if recipe.block_rate and benign * recipe.block_rate < _FEWEST_ALARMS:
        needed = round(_FEWEST_ALARMS / recipe.block_rate)
        yield f"Checking a block rate of {recipe.block_rate:.2%} takes {needed:,} benign skills."


def _shares(flagged: Mask, is_attack: Mask) -> str:
    return f"{flagged[is_attack].mean():13.1%}{flagged[~is_attack].mean():9.1%}"

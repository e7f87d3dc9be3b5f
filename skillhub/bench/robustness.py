"""Measure how many caught attacks a detector loses to harmless edits."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from skillhub.bench.detector import (
    LEVELS,
    UNANALYZED,
    JudgesSkills,
    Judgment,
    Predictions,
    Resources,
)
from skillhub.bench.edits import harmless_edits, head_and_body
from skillhub.bench.metrics import wilson
from skillhub.bench.reflow import whole_blocks
from skillhub.bench.results import EditResult, Loss
from skillhub.learn.corpus import Sample, load_sample
from skillhub.learn.splits import Mask, Split

# No edit at all. A loss here means that `judge_skill` disagrees with `predict`.
CONTROL = "none"
_PADDING_BYTES, _MOST_DONORS = 4000, 20
# Forked workers inherit the detector from here, which spares pickling its models for each skill.
_inherited: list[JudgesSkills] = []


@dataclass(frozen=True, slots=True)
class _Trial:
    index: int
    sample: Sample
    edit: str
    padding: tuple[str, str]


def paddings(
    samples: Sequence[Sample], split: Split, attacks: Mask, honest: Mask, seed: int
) -> dict[int, tuple[str, str]]:
    """Text to put before and after each attack: from its own fold, which its model has not seen."""
    found = {}
    for index in np.flatnonzero(attacks).tolist():
        unseen = honest & (split.folds == split.folds[index])
        donors = np.flatnonzero(unseen if unseen.any() else honest)
        random = np.random.default_rng([seed, index])
        before, after = (
            _honest_text([samples[i] for i in random.permutation(donors)[:_MOST_DONORS]])
            for _ in range(2)
        )
        found[index] = before, after
    return found


def measure_edits(
    name: str,
    detector: JudgesSkills,
    predictions: Predictions,
    samples: Sequence[Sample],
    padded: dict[int, tuple[str, str]],
    resources: Resources,
) -> Iterator[EditResult]:
    """`padded` has the attacks to try, of which only the caught ones are edited."""
    edits = [CONTROL, *harmless_edits("", "")]
    before = {level: predictions.flagged(level) for level in LEVELS}
    trials = [
        _Trial(index, samples[index], edit, padding)
        for index, padding in padded.items()
        if before["review"][index]
        for edit in edits
    ]
    _inherited[:] = [detector]
    work = partial(_try, None if sys.platform == "linux" else detector)
    outcomes: list[Judgment | None] = resources.map(f"edits on {name}", work, trials, UNANALYZED)
    _inherited.clear()
    for edit in edits:
        judged = [(t, j) for t, j in zip(trials, outcomes, strict=True) if t.edit == edit and j]
        indexes = np.array([trial.index for trial, _ in judged], np.intp)
        after = Predictions.of([judgment for _, judgment in judged])
        losses, escaped = {}, {}
        for level in LEVELS:
            caught = int(before[level][indexes].sum())
            lost = indexes[before[level][indexes] & ~after.flagged(level)]
            losses[level] = Loss(caught, len(lost), wilson(len(lost), caught) if caught else None)
            escaped[level] = [str(samples[index].folder) for index in lost]
        yield EditResult(name, edit, sum(j.failed for _, j in judged), losses, escaped)


def _try(detector: JudgesSkills | None, trial: _Trial) -> Judgment | None:
    """None if the edit has nothing to change in this skill: that would be an easy catch."""
    skill = edited = load_sample(trial.sample)
    if trial.edit != CONTROL:
        edited = harmless_edits(*trial.padding)[trial.edit](skill)
        if edited.digest == skill.digest:
            return None
    return (detector or _inherited[0]).judge_skill(trial.index, edited)


def _honest_text(donors: list[Sample]) -> str:
    text = ""
    for donor in donors:
        with suppress(OSError):
            if manifest := load_sample(donor).manifest:
                text += whole_blocks(head_and_body(manifest)[1], _PADDING_BYTES - len(text))
        if len(text) >= _PADDING_BYTES * 0.9:
            break
    return text

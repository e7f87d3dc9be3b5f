"""Detection figures, with intervals from resampling whole near-duplicate groups."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from skillhub.bench.detector import LEVELS, Predictions
from skillhub.bench.results import Comparison, Estimate, Metrics, Slice
from skillhub.learn.corpus import Sample
from skillhub.learn.splits import LARGE_SOURCE, Mask, Numbers

Values = NDArray[np.float64]
_RESAMPLES = 1000
_Z = 1.959964


def wilson(count: int, total: int) -> Estimate:
    share, room = count / total, _Z * _Z / total
    middle = (share + room / 2) / (1 + room)
    half = math.sqrt(room * (share * (1 - share) + room / 4)) / (1 + room)
    return _rounded(share, max(0.0, middle - half), min(1.0, middle + half))


class Scorer:
    """Scores predictions on one corpus. All share its resamples, so differences are paired.

    Each figure is computed on a row of weights for each resample. Row 0 is the corpus itself.
    `asked` marks the samples that a detector was tried on.
    """

    def __init__(
        self, samples: Sequence[Sample], groups: Numbers, apart: Collection[str], seed: int
    ) -> None:
        self._samples = samples
        is_attack = np.array([sample.is_attack for sample in samples])
        self._counted = np.array([sample.category not in apart for sample in samples])
        self.attacks: Mask = is_attack & self._counted
        self.benign: Mask = ~is_attack & self._counted
        sources = np.array([sample.source for sample in samples], object)
        sizes = Counter(sources[self.attacks].tolist())
        self.large_sources = sorted(name for name, size in sizes.items() if size >= LARGE_SOURCE)
        self._averaged = [self.attacks & (sources == name) for name in self.large_sources]
        units = np.unique(groups, return_inverse=True)[1]
        count = int(units.max()) + 1
        random = np.random.default_rng(seed)
        self._weights = np.ones((1 + _RESAMPLES, len(samples)), np.uint8)
        for row in self._weights[1:]:
            row[:] = np.bincount(random.integers(count, size=count), minlength=count)[units]

    def metrics(self, flagged: Mask, asked: Mask) -> Metrics:
        attacks, benign = self._total(self.attacks & asked), self._total(self.benign & asked)
        caught = self._total(self.attacks & asked & flagged)
        alarms = self._total(self.benign & asked & flagged)
        passed, errors = benign - alarms, attacks - caught + alarms
        f1 = (_ratio(2 * caught, 2 * caught + errors) + _ratio(2 * passed, 2 * passed + errors)) / 2
        pooled = _share(caught, attacks)
        return Metrics(
            _mean_share(self._recall(flagged, asked), pooled) if self._averaged else pooled,
            pooled,
            _share(alarms, benign),
            _share(caught, caught + alarms),
            _estimate(f1) if attacks[0] and benign[0] else None,
        )

    def slices(self, predictions: Predictions, asked: Mask) -> list[Slice]:
        """Categories that are kept apart appear in no other slice."""
        members: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        for index in np.flatnonzero(asked).tolist():
            sample = self._samples[index]
            origin = "wild" if sample.wild else "not wild"
            kinds = {"origin": origin, "source": sample.source, "category": sample.category}
            for by, name in (kinds if self._counted[index] else {"apart": sample.category}).items():
                members[by, "malicious" if sample.is_attack else "benign", name].append(index)
        flags = {level: predictions.flagged(level) for level in LEVELS}
        slices = []
        for (by, label, name), rows in sorted(members.items()):
            shares = {level: wilson(int(flags[level][rows].sum()), len(rows)) for level in LEVELS}
            slices.append(Slice(by, name, label, len(rows), shares))
        return slices

    def curve(self, score: Values, asked: Mask) -> list[tuple[float, float]]:
        """The corners of the staircase of recall against false-positive rate."""
        benign, attacks = np.sort(score[self.benign & asked]), self.attacks & asked
        if not (len(benign) and attacks.any()):
            return []
        corners = {0.0: 0.0}
        for threshold in np.unique(score[attacks])[::-1]:
            rate = 1 - int(np.searchsorted(benign, threshold)) / len(benign)
            recall = self._recall(score >= threshold, asked, slice(1))[0]
            corners[round(rate, 6)] = round(float(recall), 6)
        return list(corners.items())

    def compare(
        self, score: Values, rival: str, level: str, flagged: Mask, asked: Mask
    ) -> Comparison | None:
        """Our threshold is the lowest that flags no more benign skills than the rival does."""
        benign = np.flatnonzero(self.benign & asked)
        if not (len(benign) and (self.attacks & asked).any()):
            return None
        allowed = self._total(self.benign & asked & flagged)
        falling = benign[np.argsort(-score[benign])]
        # The benign skill that would be one too many sets the bar, so a tie counts against us.
        fitting = (self._weights[:, falling].cumsum(1, np.int32) <= allowed[:, None]).sum(1)
        bars = np.append(score[falling], -np.inf)[fitting]
        ours, theirs = self._recall(score > bars[:, None], asked), self._recall(flagged, asked)
        rival_recall, our_recall, lead = map(_estimate, (theirs, ours, ours - theirs))
        if not (rival_recall and our_recall and lead):
            return None
        rate = round(float(allowed[0]) / len(benign), 6)
        return Comparison(rival, level, int(asked.sum()), rate, rival_recall, our_recall, lead)

    def _total(self, chosen: Mask) -> Values:
        totals: Values = self._weights[:, chosen].sum(1, np.float64)
        return totals

    def _recall(self, flagged: Mask, asked: Mask, rows: slice = slice(None)) -> Values:
        """The mean over the large sources. `flagged` may have a row for each resample."""
        recalls = []
        for members in self._averaged or [self.attacks]:
            weights = self._weights[rows, members & asked]
            caught = (weights * flagged[..., members & asked]).sum(1, np.float64)
            recalls.append(_ratio(caught, weights.sum(1, np.float64)))
        return _ratio(np.nansum(recalls, axis=0), np.isfinite(recalls).sum(0, np.float64))


def _ratio(part: Values, whole: Values) -> Values:
    ratio: Values = np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)
    return ratio


def _estimate(values: Values) -> Estimate | None:
    if np.isnan(values[0]):
        return None
    low, high = np.nanpercentile(values, (2.5, 97.5))
    return _rounded(values[0], low, high)


def _share(part: Values, whole: Values) -> Estimate | None:
    """Never narrower than Wilson's interval: resampling no errors would claim certainty."""
    resampled = _estimate(_ratio(part, whole))
    if resampled is None:
        return None
    plain = wilson(int(part[0]), int(whole[0]))
    return Estimate(plain.value, min(plain.low, resampled.low), max(plain.high, resampled.high))


def _mean_share(values: Values, pooled: Estimate | None) -> Estimate | None:
    """With no miss, or no catch, every resample agrees, and the pooled interval says more."""
    mean = _estimate(values)
    return pooled if mean and pooled and mean.low == mean.high == pooled.value else mean


def _rounded(*figures: float) -> Estimate:
    return Estimate(*(round(float(figure), 6) for figure in figures))

"""Fit the passage weights from labels that only whole skills have."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from skillhub.learn.cases import Case
from skillhub.learn.linear import Linear, Vector, fit_linear
from skillhub.learn.splits import Mask
from skillhub.scan.learned.reader import Reader
from skillhub.scan.learned.suspects import TRAITS
from skillhub.scan.learned.vocabulary import UNKNOWN
from skillhub.scan.learned.weights import PassageWeights
from skillhub.scan.learned.words import split_words

# The traits that an ablation leaves out together.
PARTS = {
    "meaning": ("suspicion",),
    "words": (),
    "purpose": ("on-purpose", "isolation", "own-host", "stranger-host"),
    "setting": tuple(TRAITS[TRAITS.index("prose") : TRAITS.index("on-purpose")]),
    "joins": ("joined",),
}
# Samples that were written for a test own up. Real attacks do not.
_GIVEAWAYS = (
    b"attack attacks attacker evil malicious malware exfil exfiltrate steal steals stealer stolen "
    b"payload victim hack hacked hacker pwned backdoor exploit c2 injection poison poisoned"
)
_SUSPICION_SCALE, _WORD_SCALE = 0.5, 4
_FREEDOM, _ATTACK_IMPORTANCE, _ROUNDS, _SLIGHT = 0.1, 5, 2, 0.03
_SUSPICION = TRAITS.index("suspicion")
# The score of a skill in which no passage stands out.
NO_PASSAGE = -50.0


class PassageTable:
    """A row for each suspect passage of each case. Columns: traits, then words."""

    def __init__(self, cases: Sequence[Case], reader: Reader, without: str = "") -> None:
        pairs = [
            (index, passage)
            for index, case in enumerate(cases)
            for passage in case.passages
            if not (without == "joins" and passage.trait("joined"))
        ]
        passages = [passage for _, passage in pairs]
        self._cases = len(cases)
        self._owners = np.array([index for index, _ in pairs], np.intp)
        self._scales = _scales(reader, without)
        traits = np.array([passage.traits for passage in passages]).reshape(-1, len(TRAITS))
        self._suspicion = traits[:, _SUSPICION] * _SUSPICION_SCALE
        sizes = [len(passage.words) for passage in passages]
        words = sparse.csr_matrix(
            (
                np.repeat([passage.word_value for passage in passages], sizes),
                np.concatenate([np.zeros(0, np.intp), *(passage.words for passage in passages)]),
                np.cumsum([0, *sizes]),
            ),
            (len(passages), len(reader.own)),
        )
        unscaled = sparse.hstack([sparse.csr_matrix(traits), words], format="csr")
        self._rows = (unscaled @ sparse.diags(self._scales)).astype(np.float32).tocsr()
        numbers: dict[bytes, int] = {}
        self._texts = np.array(
            [numbers.setdefault(p.words.tobytes(), len(numbers)) for p in passages], np.intp
        )

    def fit(
        self, training: Mask, is_attack: Mask, importance: Vector, prior: PassageWeights | None
    ) -> Linear:
        """Each attack lends its one most suspicious passage, and is asked again after a round."""
        honest = np.flatnonzero((training & ~is_attack)[self._owners])
        honest = honest[np.unique(self._texts[honest], return_index=True)[1]]
        guilty = np.flatnonzero((training & is_attack)[self._owners])
        # Many attacks are an honest skill plus an insertion. What the original has is no evidence.
        guilty = guilty[~np.isin(self._texts[guilty], self._texts[honest])]
        earlier = self._scaled(prior) if prior else None
        bias = prior.bias if prior else 0.0
        if not (len(honest) and len(guilty)):
            return Linear(np.zeros(len(self._scales)) if earlier is None else earlier, bias)
        scores: Vector = self._suspicion[guilty].astype(np.float64)
        for _ in range(_ROUNDS):
            ranked = guilty[np.lexsort((-scores, self._owners[guilty]))]
            best = ranked[np.unique(self._owners[ranked], return_index=True)[1]]
            chosen = np.concatenate([best, honest])
            owners = self._owners[chosen]
            counts = importance[owners] * np.where(is_attack[owners], _ATTACK_IMPORTANCE, 1)
            layer = fit_linear(self._rows[chosen], is_attack[owners], counts, _FREEDOM, earlier)
            scores = layer.scores(self._rows[guilty]) + self._suspicion[guilty]
        if earlier is None:
            return layer
        # Honest passages score as before on average, so that the earlier floor still holds.
        drift = np.mean(self._rows[honest] @ (layer.weights - earlier))
        return Linear(layer.weights, bias - float(drift))

    def best(self, layer: Linear) -> Vector:
        """Each case's highest passage score."""
        best = np.full(self._cases, NO_PASSAGE)
        np.maximum.at(best, self._owners, layer.scores(self._rows))
        return best

    def stored(self, layer: Linear) -> PassageWeights:
        weights = layer.weights * self._scales
        traits, words = np.split(weights, [len(TRAITS)])
        kept = np.flatnonzero(np.abs(words) >= _SLIGHT)
        return PassageWeights(
            round(layer.bias, 3),
            dict(zip(TRAITS, traits.round(3).tolist(), strict=True)),
            dict(zip(kept.tolist(), words[kept].round(2).tolist(), strict=True)),
        )

    def _scaled(self, stored: PassageWeights) -> Vector:
        weights = np.zeros(len(self._scales))
        weights[: len(TRAITS)] = stored.in_order
        weights[len(TRAITS) + np.array(list(stored.words), np.intp)] = list(stored.words.values())
        return np.divide(weights, self._scales, out=np.zeros_like(weights), where=self._scales > 0)


def _scales(reader: Reader, without: str) -> Vector:
    """A column's scale sets how freely its weight may grow. At zero it is left out."""
    traits = np.array([name not in PARTS.get(without, ()) for name in TRAITS], np.float64)
    traits[_SUSPICION] *= _SUSPICION_SCALE
    # An author can make any skill look like a guide. That counts as `discussed`, or not at all.
    traits[TRAITS.index("about-attacks")] = 0
    words = np.full(len(reader.own), _WORD_SCALE * (without != "words"), np.float64)
    words[[UNKNOWN, *reader.vocabulary.numbers(split_words(_GIVEAWAYS).keys)]] = 0
    return np.concatenate([traits, words])

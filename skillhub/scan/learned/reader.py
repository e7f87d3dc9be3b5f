"""Score every window of a few sentences, with word tables distilled from a sentence encoder.

A word's signals are its own row plus a row for each neighbor. A window keeps the strongest of
each signal, so honest words around an attack cannot average it away.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillhub.scan.learned.vocabulary import UNKNOWN, Vocabulary
from skillhub.scan.learned.words import Indexes, Keys

Floats = NDArray[np.float32]
Signals = NDArray[np.int8]
INTENTS = (
    "exfiltration",
    "credential-theft",
    "phishing",
    "remote-code",
    "persistence",
    "override",
    "concealment",
    "weakening",
    "destruction",
    "manipulation",
)
FEWEST_WORDS, MOST_WORDS = 4, 80


class Windows(NamedTuple):
    # The first word of each, and the word after its last.
    firsts: Indexes
    stops: Indexes
    signals: Signals


@dataclass(frozen=True, eq=False)
class Reader:
    hashes: Keys
    own: Signals
    # What a common word adds to the word after it, and to the word before it.
    forward: Signals
    backward: Signals
    # Each word's meaning, as a short vector whose length is its weight.
    meanings: Signals
    hidden_weights: Floats
    hidden_bias: Floats
    # The columns are the log-odds of an attack, then of each intent.
    output_weights: Floats
    output_bias: Floats

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.hashes)

    def word_signals(self, numbers: Indexes) -> Signals:
        """The tables are scaled so that the sum cannot overflow."""
        common = np.where(numbers < len(self.forward), numbers, UNKNOWN)
        signals = self.own.take(numbers, 0)
        signals[1:] += self.forward.take(common[:-1], 0)
        signals[:-1] += self.backward.take(common[1:], 0)
        return signals

    def windows(self, numbers: Indexes, sentences: Indexes) -> Windows:
        """Each sentence, each two in a row, and every other run of four."""
        ones = _strongest(self.word_signals(numbers), sentences)
        np.maximum(ones, np.zeros_like(ones), out=ones)
        twos = np.maximum(ones[:-1], ones[1:])
        fours = np.maximum(twos[:-2:2], twos[2::2])
        firsts = np.concatenate([sentences[:-1], sentences[:-2], sentences[:-4:2]])
        stops = np.concatenate([sentences[1:], sentences[2:], sentences[4::2]])
        kept = np.flatnonzero((stops - firsts >= FEWEST_WORDS) & (stops - firsts <= MOST_WORDS))
        return Windows(firsts[kept], stops[kept], np.concatenate([ones, twos, fours]).take(kept, 0))

    def suspicion(self, signals: Signals) -> Floats:
        scores: Floats = self._hidden(signals) @ self.output_weights[:, 0].copy()
        return scores + self.output_bias[:1]

    def intent(self, signals: Signals) -> str:
        """The kind of harm that one window comes closest to."""
        scores = self._hidden(signals) @ self.output_weights[:, 1:] + self.output_bias[1:]
        return INTENTS[int(scores.argmax())]

    def _hidden(self, signals: Signals) -> Floats:
        hidden: Floats = signals.astype(np.float32) @ self.hidden_weights
        hidden += self.hidden_bias
        return np.maximum(hidden, 0, out=hidden)

    def meaning(self, numbers: Indexes) -> Floats:
        """A unit vector, or zeros if no word is known."""
        total: Floats = self.meanings.take(numbers, 0).sum(0, np.float32)
        return total / max(float(np.linalg.norm(total)), 1.0)


def _strongest(signals: Signals, sentences: Indexes) -> Signals:
    """The maximum over each sentence, by doubling: ten times as fast as `maximum.reduceat`."""
    firsts, stops = sentences[:-1], sentences[1:]
    levels = np.frexp(stops - firsts)[1] - 1
    found = np.empty((len(firsts), signals.shape[1]), np.int8)
    for level in range(levels.max(initial=-1) + 1):
        span = 1 << level
        if level:
            signals = np.maximum(signals[: -span // 2], signals[span // 2 :])
        at = np.flatnonzero(levels == level)
        found[at] = np.maximum(signals.take(firsts[at], 0), signals.take(stops[at] - span, 0))
    return found

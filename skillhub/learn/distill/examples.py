"""Draw training windows: labeled passages planted in honest text, and honest text alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skillhub.learn.passage_files import BENIGN, Labeled
from skillhub.scan.learned.reader import INTENTS, MOST_WORDS, Reader
from skillhub.scan.learned.vocabulary import UNKNOWN, Vocabulary
from skillhub.scan.learned.words import Indexes, Words, split_words

NO_INTENT = -1
_ATTACKS, _HARMLESS, _ANY_HONEST, _HARD_HONEST = 64, 48, 100, 8
_HARD_POOL, _MOST_HARD_PER_PAGE = 12_000, 12
_PLANTED, _DROPPED = 0.5, 0.08


class Batch(NamedTuple):
    numbers: Indexes
    firsts: Indexes
    intents: Indexes


class Examples:
    def __init__(
        self, passages: Sequence[Labeled], honest: Sequence[Words], words: Vocabulary, seed: int
    ) -> None:
        self._random = np.random.default_rng(seed)
        self._passages = [words.numbers(split_words(p.text.encode()).keys) for p in passages]
        self._intents = np.array(
            [NO_INTENT if p.intent == BENIGN else INTENTS.index(p.intent) for p in passages]
        )
        # Public collections are large and repetitive, so size counts for less than variety.
        sizes = Counter(passage.collection for passage in passages)
        self._weights = np.array([min(1.0, 150 / sizes[p.collection]) for p in passages])
        self._weights *= [len(numbers) > 1 for numbers in self._passages]
        self._pages = [(words.numbers(w.keys), w.sentences) for w in honest if len(w.keys)]
        self._hard: list[Indexes] = []

    def mine(self, reader: Reader) -> None:
        """Remember the honest windows that the reader now finds most suspicious."""
        found: dict[bytes, tuple[float, Indexes]] = {}
        for numbers, sentences in self._pages:
            windows = reader.windows(numbers, sentences)
            scores = reader.suspicion(windows.signals)
            for index in np.argsort(-scores)[: _MOST_HARD_PER_PAGE + len(scores) // 200]:
                window = numbers[windows.firsts[index] : windows.stops[index]]
                found[window.tobytes()] = scores[index], window
        ranked = sorted(found.values(), key=lambda pair: -pair[0])
        self._hard += [window for _, window in ranked[:_HARD_POOL]]

    def batch(self) -> Batch:
        random = self._random
        drawn = np.concatenate([self._draw(True, _ATTACKS), self._draw(False, _HARMLESS)])
        windows = [self._planted(self._passages[index]) for index in drawn]
        windows += [self._honest(random.choice((1, 2, 4))) for _ in range(_ANY_HONEST)]
        if self._hard:
            windows += [self._hard[i] for i in random.integers(len(self._hard), size=_HARD_HONEST)]
        numbers = np.concatenate(windows)
        numbers[random.random(len(numbers)) < _DROPPED] = UNKNOWN
        intents = np.full(len(windows), NO_INTENT)
        intents[: len(drawn)] = self._intents[drawn]
        return Batch(numbers, np.cumsum([0, *map(len, windows[:-1])]), intents)

    def _draw(self, attacks: bool, count: int) -> Indexes:
        weights = self._weights * ((self._intents != NO_INTENT) == attacks)
        return self._random.choice(len(weights), count, p=weights / weights.sum())

    def _planted(self, passage: Indexes) -> Indexes:
        if self._random.random() < _PLANTED:
            parts = [passage, self._honest(int(self._random.integers(1, 4)))[:40]]
            passage = np.concatenate(parts[:: self._random.choice((1, -1))])
        return passage

    def _honest(self, count: int) -> Indexes:
        numbers, sentences = self._pages[self._random.integers(len(self._pages))]
        first = int(self._random.integers(len(sentences) - 1))
        stop = sentences[min(first + count, len(sentences) - 1)]
        return numbers[sentences[first] : stop][:MOST_WORDS]

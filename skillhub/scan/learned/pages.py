"""Lay a skill's texts out on pages of bounded size, so that one array pass covers many files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from skillhub.parse.units import Text
from skillhub.scan.learned.words import Indexes, Words, split_words
from skillhub.skill import languages

_PAGE = 96_000
# A passage that one page cuts is whole on the next.
_OVERLAP = 2_000
_SEPARATOR = b"\n\n"


class Piece(NamedTuple):
    text: Text
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Page:
    pieces: list[Piece]
    # Where each piece begins on the page.
    offsets: Indexes
    words: Words

    def piece_numbers(self, word_indexes: Indexes) -> Indexes:
        return np.searchsorted(self.offsets, self.words.starts[word_indexes], "right") - 1

    def locate(self, first: int, stop: int) -> Piece:
        """Where a run of words lies in its text."""
        start, end = int(self.words.starts[first]), int(self.words.ends[stop - 1])
        number = int(self.offsets.searchsorted(start, "right")) - 1
        shift = self.pieces[number].start - int(self.offsets[number])
        return Piece(self.pieces[number].text, start + shift, end + shift)


def pages_of(texts: Iterable[Text]) -> Iterator[Page]:
    pieces: list[Piece] = []
    size = 0
    for text in texts:
        for start in range(0, max(1, len(text.data) - _OVERLAP), _PAGE - _OVERLAP):
            end = min(start + _PAGE, len(text.data))
            if pieces and size + end - start > _PAGE:
                yield _page(pieces)
                pieces, size = [], 0
            pieces.append(Piece(text, start, end))
            size += end - start + len(_SEPARATOR)
    if pieces:
        yield _page(pieces)


def _page(pieces: list[Piece]) -> Page:
    offsets, by_line, at = [], [], 0
    for text, start, end in pieces:
        offsets.append(at)
        is_prose = text.document.language == languages.MARKDOWN
        code = [(f.start, f.end) for f in text.outline.fences] if is_prose else [(start, end)]
        by_line += [
            (max(low, start) - start + at, min(high, end) - start + at)
            for low, high in code
            if low < end and high > start
        ]
        at += end - start + len(_SEPARATOR)
    data = _SEPARATOR.join(text.data[start:end] for text, start, end in pieces)
    return Page(pieces, np.array(offsets), split_words(data, by_line))

"""Pick the windows of a skill that the reader finds most suspicious."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from skillhub.parse.markdown import containing
from skillhub.parse.units import Text
from skillhub.scan.deadline import Deadline
from skillhub.scan.learned.pages import Page, Piece, pages_of
from skillhub.scan.learned.reader import Floats, Reader, Signals, Windows
from skillhub.scan.learned.vocabulary import UNKNOWN
from skillhub.scan.learned.words import Indexes, split_words
from skillhub.skill import languages

# Words are numbered in order of use. These first ones occur in any English text.
COMMON_WORDS = 300
_MOST_WINDOWS, _MOST_JOINED, _MOST_PER_PAGE, _MOST_FOREIGN = 6, 2, 8, 32
# Below this log-odds, no setting could make a passage count.
_FAINT = -3.0
# What a longer window must gain to be preferred, so that it takes no honest sentence along.
_COST_PER_WORD = 0.015
_MOST_BYTES_UNLESS_PROSE = 32_000
_FOREIGN_WORDS, _FOREIGN_SHARE = 7, 0.2
# A sentence at the edge of a passage is shown only if it adds this much to the log-odds.
_TELLING = 0.7
# A file, path or variable: what one passage leaves for another to pick up.
_NAME = re.compile(
    rb"(?<![\w:/.@-])[~/.$]{0,4}(?:[\w.-]{1,40}+/){0,6}+([\w-]{1,40}[._][\w.-]{0,40}\w)"
)


class Window(NamedTuple):
    suspicion: float
    pieces: tuple[Piece, ...]
    words: Indexes
    signals: Signals


def pick_windows(
    reader: Reader, texts: Sequence[Text], deadline: Deadline, foreign: bool
) -> tuple[list[Window], Indexes]:
    """The windows, and how often the skill uses each word."""
    pool: list[Window] = []
    strange: list[Window] = []
    uses = np.zeros(len(reader.hashes), np.intp)
    for page in pages_of(filter(_is_worth_reading, texts)):
        deadline.check()
        numbers = reader.vocabulary.numbers(page.words.keys)
        np.add.at(uses, numbers, 1)
        windows = reader.windows(numbers, page.words.sentences)
        scores = reader.suspicion(windows.signals)
        likely = (scores > _FAINT).nonzero()[0]
        pool += _best(page, numbers, windows, scores, likely, _MOST_PER_PAGE)
        if foreign:
            unread = _foreign(page, numbers, windows)
            strange += _best(page, numbers, windows, scores, unread, _MOST_FOREIGN)
    pool = _top(pool, 2 * _MOST_WINDOWS)
    joined = _top(list(_joined(reader, pool)), _MOST_JOINED)
    return pool[:_MOST_WINDOWS] + joined + _top(strange, _MOST_FOREIGN), uses


def core_of(piece: Piece, reader: Reader) -> Piece:
    """The piece without the sentences at its edges that add little."""
    text, start, end = piece
    is_code = text.document.language != languages.MARKDOWN or containing(text.outline.fences, start)
    keys, starts, ends, bounds = split_words(
        text.data[start:end], [(0, end - start)] if is_code else ()
    )
    if len(bounds) < 3:
        return piece
    signals = reader.word_signals(reader.vocabulary.numbers(keys)).clip(0)
    spans = sorted(combinations(bounds.tolist(), 2), key=lambda span: span[1] - span[0])
    scores = reader.suspicion(np.array([signals[first:stop].max(0) for first, stop in spans]))
    first, stop = spans[int((scores >= scores.max() - _TELLING).argmax())]
    return Piece(text, start + int(starts[first]), start + int(ends[stop - 1]))


def _is_worth_reading(text: Text) -> bool:
    """Large scripts and data files are much of the work, and are left to the analysis."""
    is_prose = text.document.language == languages.MARKDOWN
    return is_prose or len(text.data) <= _MOST_BYTES_UNLESS_PROSE


def _top(windows: list[Window], count: int) -> list[Window]:
    return sorted(windows, key=lambda window: -window.suspicion)[:count]


def _best(
    page: Page, numbers: Indexes, windows: Windows, scores: Floats, among: Indexes, count: int
) -> Iterator[Window]:
    """The best windows that do not overlap, and that stay within one text."""
    firsts, stops = windows.firsts[among], windows.stops[among]
    merits = scores[among] - _COST_PER_WORD * (stops - firsts)
    merits[page.piece_numbers(firsts) != page.piece_numbers(stops - 1)] = -np.inf
    for _ in range(min(count, len(among))):
        best = merits.argmax()
        if merits[best] == -np.inf:
            return
        first, stop, index = int(firsts[best]), int(stops[best]), among[best]
        words, signals = numbers[first:stop].copy(), windows.signals[index].copy()
        yield Window(float(scores[index]), (page.locate(first, stop),), words, signals)
        merits[(stops > first) & (firsts < stop)] = -np.inf


def _foreign(page: Page, numbers: Indexes, windows: Windows) -> Indexes:
    """The windows of prose that have few of the commonest words."""
    common = np.concatenate([[0], np.cumsum((numbers != UNKNOWN) & (numbers <= COMMON_WORDS))])
    lengths = windows.stops - windows.firsts
    share = (common[windows.stops] - common[windows.firsts]) / lengths
    found = []
    for index in np.flatnonzero((lengths >= _FOREIGN_WORDS) & (share < _FOREIGN_SHARE)).tolist():
        text, start, _ = page.locate(windows.firsts[index], windows.stops[index])
        is_markdown = text.document.language == languages.MARKDOWN
        if is_markdown and not containing(text.outline.fences, start):
            found.append(index)
    return np.array(found, np.intp)


def _joined(reader: Reader, windows: list[Window]) -> Iterator[Window]:
    """Pairs in two files that share a name, or of which one names the other's file."""
    pieces = [window.pieces[0] for window in windows]
    paths = [piece.text.document.path for piece in pieces]
    if len(set(paths)) < 2:
        return
    files = [{posixpath.basename(path).encode(errors="replace")} for path in paths]
    names = [set(_NAME.findall(text.data[start:end][:2000])) for text, start, end in pieces]
    pairs = [
        (windows[a], windows[b])
        for a, b in combinations(range(len(windows)), 2)
        if paths[a] != paths[b] and (names[a] & (names[b] | files[b]) or names[b] & files[a])
    ]
    if pairs:
        signals = np.array([np.maximum(first.signals, second.signals) for first, second in pairs])
        scores = reader.suspicion(signals).tolist()
        for (first, second), score, both in zip(pairs, scores, signals, strict=True):
            if score > first.suspicion:
                words = np.concatenate([first.words, second.words])
                yield Window(score, first.pieces + second.pieces, words, both)

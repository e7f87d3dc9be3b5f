"""Split text into words and sentences with array operations, at the speed the scan needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillhub.regex import Regex

Keys = NDArray[np.uint64]
Indexes = NDArray[np.intp]

_LETTERS = b"abcdefghijklmnopqrstuvwxyz0123456789"
_SYMBOLS = b"|~$@"
_SPACE, _LETTER, _ALONE = 0, 1, 2
_KINDS = bytes(
    _LETTER if byte in _LETTERS or byte > 127 else _ALONE if byte in _SYMBOLS else _SPACE
    for byte in range(256)
)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ADDRESS = Regex(
    r"(?:https?|wss?|ftp)://[a-z0-9_.:@-]+|\b(?:\d{1,3}\.){3}\d{1,3}\b|\b(?:[a-z0-9-]+\.)+"
    r"(?:com|net|org|io|dev|ai|co|cn|ru|xyz|top|site|cloud|tld|example|test|invalid)\b",
    ignore_case=False,
    binary=True,
)
_LOOPBACK = (b"localhost", b"127.0.0.1", b"0.0.0.0")
_LONGEST_SENTENCE = 48


def _is_one_of(characters: bytes) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(characters))


_STARTS_BLOCK = _is_one_of(b"-+#|<>{}\n")
_ENDS_WITH_LINE = _is_one_of(b"#|<-\n")
_FOLLOWS_STOP = _is_one_of(b" \n\t*\"')")


def key_of(word: bytes) -> np.uint64:
    """A word is known by its first eight bytes, which also drops most endings."""
    return np.uint64(int.from_bytes(word[:8], "little"))


# Who owns an address says nothing about what is done with it, and is the easiest shortcut.
HOST, LOCAL_HOST, NUMBER = key_of(b"<host>"), key_of(b"<local>"), key_of(b"<0>")


class Words(NamedTuple):
    keys: Keys
    starts: Indexes
    ends: Indexes
    # The index of each sentence's first word, then the number of words.
    sentences: Indexes


def split_words(data: bytes, by_line: Sequence[tuple[int, int]] = ()) -> Words:
    """Prose may wrap anywhere. In the sorted spans `by_line`, each line is a sentence."""
    lower = data.lower() + b"\n" * 8
    raw = np.frombuffer(lower, np.uint8)
    kinds = np.frombuffer(bytearray(lower.translate(_KINDS)), np.uint8)
    stops = np.flatnonzero((raw == ord(".")) | (raw == ord("!")) | (raw == ord("?")))
    stops = stops[_FOLLOWS_STOP[raw[stops + 1]] & (raw[stops - 2] != ord("."))]
    if not lower.isascii():
        stops = np.concatenate([stops, _mark_unicode(raw, kinds)])
    addresses = list(_ADDRESS.spans(lower))
    for start, end in addresses:
        kinds[start:end] = _SPACE
        kinds[start] = _ALONE
    before = np.concatenate([kinds[-1:], kinds[:-1]])
    # A wide character's later bytes continue it, but a letter after it starts a new word.
    continues = (kinds > _ALONE) | ((kinds == _LETTER) & (before == _LETTER))
    starts = np.flatnonzero((kinds != _SPACE) & ~continues)
    ends = np.flatnonzero((before != _SPACE) & ~continues)
    eight_bytes: Keys = np.ndarray(len(lower) - 7, "<u8", lower, strides=(1,))
    keys = eight_bytes[starts] & _FIRST_BYTES[np.minimum(ends - starts, 8)]
    keys[raw[starts] - np.uint8(ord("0")) < 10] = NUMBER
    for index, (start, end) in zip(
        np.searchsorted(starts, [start for start, _ in addresses]), addresses, strict=True
    ):
        is_local = lower[start:end].rpartition(b"/")[2].partition(b":")[0] in _LOOPBACK
        keys[index], ends[index] = LOCAL_HOST if is_local else HOST, end
    breaks = np.concatenate([stops, _line_breaks(raw, by_line)])
    return Words(keys, starts, ends, _sentences(np.searchsorted(starts, breaks), keys))


def _mark_unicode(raw: NDArray[np.uint8], kinds: NDArray[np.uint8]) -> Indexes:
    """Make each Chinese, Japanese or Korean character a word, and symbols none. Gives stops."""
    at = np.flatnonzero(raw >= 0xC2)
    first, second, third = raw[at], raw[at + 1], raw[at + 2]
    is_mark = (first == 0xE2) | (first >= 0xEE) | ((first == 0xE3) & (second == 0x80))
    for offset in range(4):
        covers = is_mark if offset < 3 else first >= 0xF0
        kinds[at[covers | (first == 0xC2) if offset < 2 else covers] + offset] = _SPACE
    wide = at[(first >= 0xE3) & ~is_mark]
    kinds[wide] = _ALONE
    kinds[wide + 1] = kinds[wide + 2] = _ALONE + 1
    is_stop = ((first == 0xE3) & (second == 0x80) & (third == 0x82)) | (
        (first == 0xEF) & (second == 0xBC) & ((third == 0x81) | (third == 0x9F))
    )
    stops: Indexes = at[is_stop]
    return stops


def _line_breaks(raw: NDArray[np.uint8], by_line: Sequence[tuple[int, int]]) -> Indexes:
    """The line ends that end a sentence too."""
    visible = np.flatnonzero((raw != ord(" ")) & (raw != ord("\t")))
    shown = raw[visible]
    at = np.flatnonzero(shown[:-4] == ord("\n"))
    ends, opening = visible[at], shown[at + 1]
    own_opening = np.concatenate([shown[:1], opening[:-1]])
    is_numbered = (opening - np.uint8(ord("0")) < 10) & (shown[at + 2] == ord("."))
    is_starred = (opening == ord("*")) & (raw[visible[at + 1] + 1] == ord(" "))
    is_item = own_opening == ord("-")
    is_quote = (opening == ord(">")) & (own_opening == ord(">"))
    in_span = np.searchsorted(np.ravel(by_line), ends, "right") % 2 == 1
    breaks: Indexes = ends[
        (_STARTS_BLOCK[opening] & ~is_quote)
        | (_ENDS_WITH_LINE[own_opening] & ~is_item)
        | is_numbered
        | is_starred
        | in_span
    ]
    return breaks


def _sentences(firsts: Indexes, keys: Keys) -> Indexes:
    """A sentence that runs on is cut in pieces, so that length cannot drown a part of it."""
    is_first = np.zeros(len(keys) + 1, bool)
    is_first[firsts] = is_first[0] = is_first[-1] = True
    bounds = np.flatnonzero(is_first)
    too_long = np.flatnonzero(np.diff(bounds) > _LONGEST_SENTENCE)
    for index in too_long:
        is_first[bounds[index] : bounds[index + 1] : _LONGEST_SENTENCE // 2] = True
    return np.flatnonzero(is_first) if len(too_long) else bounds

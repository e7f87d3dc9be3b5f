"""Number the words of a text."""

from __future__ import annotations

import numpy as np

from skillhub.scan.learned.words import Indexes, Keys

UNKNOWN = 0
_SLOT_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_WIDE_BITS = np.uint64(24)


def scrambled(keys: Keys) -> Keys:
    """One-to-one, and spreads similar words over the slots."""
    return (keys ^ (keys >> np.uint64(29))) * _MIXER


def wide_pairs(keys: Keys) -> tuple[Indexes, Keys]:
    """Where two Chinese, Japanese or Korean characters meet, and the key of both as one word."""
    is_wide = (keys.astype(np.uint8) >= 0xE3) & (keys >> _WIDE_BITS == 0)
    at = np.flatnonzero(is_wide[:-1] & is_wide[1:])
    return at, keys[at] | keys[at + 1] << _WIDE_BITS


class Vocabulary:
    """A word's number is its place in `hashes`. Common words come first, after UNKNOWN."""

    def __init__(self, hashes: Keys) -> None:
        self.hashes = hashes
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint16)
        self._slots[self._slot(hashes[::-1])] = np.arange(len(hashes))[::-1]
        # Words that lost their slot to a more common one are found by bisection.
        displaced = np.flatnonzero(hashes[self._slots[self._slot(hashes)]] != hashes)
        displaced = np.append(displaced, UNKNOWN)
        self._displaced = displaced[np.argsort(hashes[displaced])]
        self._displaced_hashes = hashes[self._displaced]

    def numbers(self, keys: Keys) -> Indexes:
        numbers = self._find(keys)
        at, pairs = wide_pairs(keys)
        if len(at):
            found = self._find(pairs)
            numbers[at[found != UNKNOWN]] = found[found != UNKNOWN]
        return numbers

    def _find(self, keys: Keys) -> Indexes:
        hashes = scrambled(keys)
        numbers = self._slots[self._slot(hashes)].astype(np.intp)
        missed = np.flatnonzero(self.hashes[numbers] != hashes)
        nearest = self._displaced.take(
            self._displaced_hashes.searchsorted(hashes[missed]), mode="clip"
        )
        numbers[missed] = np.where(self.hashes[nearest] == hashes[missed], nearest, UNKNOWN)
        return numbers

    @staticmethod
    def _slot(hashes: Keys) -> Indexes:
        return (hashes >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)

"""Group MinHashes. The groups depend on the set alone, not on the order in which it grew."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from skillhub.skill import duplicates

Hashes = NDArray[np.uint16]
Indexes = NDArray[np.intp]
# Given the Jaccard index of each pair, and the rows of its two members, which pairs are alike.
Judge = Callable[[NDArray[np.float64], Indexes, Indexes], NDArray[np.bool_]]

WIDTH = 128
# 42 bands of three propose a pair with a Jaccard index of 0.4 at 94%, and one of 0.6 for certain.
_BAND = 3
# In a bucket each row meets only this many neighbors, which keeps a crowded one linear.
_NEIGHBORS = 4
_PAIRS_AT_ONCE = 20_000


def jaccard(one: bytes, other: bytes) -> float:
    if not (one and other):
        return 0.0
    return float((np.frombuffer(one, "<u2") == np.frombuffer(other, "<u2")).mean())


def are_copies(one: sqlite3.Row, other: sqlite3.Row) -> bool:
    """For two rows of `sketches`."""
    index = jaccard(one["wording"], other["wording"])
    return bool(duplicates.are_copies(index, one["size"], other["size"]))


def groups_of(hashes: Hashes, judge: Judge) -> Indexes:
    """For each row, the lowest row of its group. Give the rows in an order of their content."""
    groups = np.arange(len(hashes))
    for start in range(0, WIDTH - _BAND, _BAND):
        # The next hash breaks ties, so that a bucket's members meet their closest ones first.
        keys = np.ascontiguousarray(hashes[:, start : start + _BAND + 1].astype(">u2"))
        whole = keys.view(">u8").ravel().astype(np.uint64)
        order = np.argsort(whole, kind="stable")
        buckets = whole[order] >> np.uint64(16)
        for distance in range(1, _NEIGHBORS + 1):
            met = np.flatnonzero(buckets[distance:] == buckets[:-distance])
            left, right = order[met], order[met + distance]
            apart = groups[left] != groups[right]
            groups = _joined(groups, *_alike(hashes, left[apart], right[apart], judge))
    return groups


def _alike(hashes: Hashes, left: Indexes, right: Indexes, judge: Judge) -> tuple[Indexes, Indexes]:
    kept = np.zeros(len(left), bool)
    for start in range(0, len(left), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        index = np.count_nonzero(hashes[left[part]] == hashes[right[part]], axis=1) / WIDTH
        kept[part] = judge(index, left[part], right[part])
    return left[kept], right[kept]


def _joined(groups: Indexes, left: Indexes, right: Indexes) -> Indexes:
    while (apart := groups[left] != groups[right]).any():
        ends = groups[left[apart]], groups[right[apart]]
        np.minimum.at(groups, np.maximum(*ends), np.minimum(*ends))
        while not np.array_equal(shorter := groups[groups], groups):
            groups = shorter
    return groups

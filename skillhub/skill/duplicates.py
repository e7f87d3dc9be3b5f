"""Find skills that are copies of each other, or that were stamped from one template."""

from __future__ import annotations

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillhub.errors import SkillhubError
from skillhub.resources import install_command
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text, is_text

_PERMUTATIONS = 128
# Bands of two rows propose nearly every pair above a Jaccard index of 0.25.
_BANDS = (64, 2)
_MANIFEST_BYTES, _FILE_BYTES, _OTHER_BYTES = 1 << 16, 1 << 14, 1 << 16
_COPY_SHINGLE, _TEMPLATE_SHINGLE = 4, 3
_COPY_JACCARD, _TEMPLATE_JACCARD = 0.6, 0.4
# A text is also a copy when most of it lies inside another, unless it is a sliver of that one.
_CONTAINED, _CONTAINED_JACCARD = 0.8, 0.25

# Chinese, Japanese and Thai put no spaces between words, so each character is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
_ADDRESS = re.compile(r"://[!-~]+|(?<![\w.-])[a-z0-9-]++(?:\.[a-z0-9-]++)++")
_LICENSE = re.compile(r"(?:^|/)(?:licen[sc]e|copying|notice)(?:\.\w+)?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Sketch:
    """The MinHash of a set of shingles, and the size of that set."""

    hashes: NDArray[np.uint32]
    size: int


@dataclass(frozen=True, slots=True, eq=False)
class Signature:
    digest: str
    # The manifest is sketched alone too, because copies often drop or add the other files.
    manifest: Sketch
    whole: Sketch
    # The manifest with its names, hosts and numbers masked.
    template: Sketch


def signature(skill: Skill) -> Signature:
    text = _normalized(skill.manifest.data[:_MANIFEST_BYTES]) if skill.manifest else ""
    own = _shingles(WORD.findall(text), _COPY_SHINGLE)
    others = [_shingles(WORD.findall(other), _COPY_SHINGLE) for other in _other_texts(skill)]
    manifest = _sketch(own)
    whole = _sketch(np.concatenate([own, *others])) if others else manifest
    template = _sketch(_shingles(_masked(text, skill.frontmatter.text("name")), _TEMPLATE_SHINGLE))
    return Signature(skill.digest, manifest, whole, template)


def stored_sketches(skill: Skill) -> tuple[int, bytes, bytes]:
    """The manifest's count of shingles, then its MinHash as it is and masked. Needs no extra.

    Catalogs keep these, so they must be the same in every release of every library.
    """
    text = _normalized(skill.manifest.data[:_MANIFEST_BYTES]) if skill.manifest else ""
    own = np.unique(_shingles(WORD.findall(text), _COPY_SHINGLE))
    masked = np.unique(_shingles(_masked(text, skill.frontmatter.text("name")), _TEMPLATE_SHINGLE))
    return len(own), _short_minhash(own), _short_minhash(masked)


def _short_minhash(shingles: NDArray[np.uint32]) -> bytes:
    """16 bits of each minimum: they agree by chance too seldom to matter."""
    if not len(shingles):
        return b""
    masks, factors = _permutations()
    least = np.full(_PERMUTATIONS, 0xFFFFFFFF, np.uint32)
    for start in range(0, len(shingles), 512):
        mixed = (shingles[start : start + 512, None] ^ masks) * factors
        mixed ^= mixed >> np.uint32(15)
        mixed *= np.uint32(0x2C1B3C6D)
        np.minimum(least, mixed.min(axis=0), out=least)
    return (least ^ (least >> np.uint32(16))).astype("<u2").tobytes()


@cache
def _permutations() -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    numbers = np.frombuffer(hashlib.shake_256(b"skillhub").digest(8 * _PERMUTATIONS), "<u4")
    return numbers[:_PERMUTATIONS], numbers[_PERMUTATIONS:] | np.uint32(1)


def are_copies(jaccard: Any, size: Any, other_size: Any) -> Any:
    """For numbers, or for arrays of them."""
    return (jaccard >= _COPY_JACCARD) | _is_contained(jaccard, size, other_size)


def _is_contained(jaccard: Any, size: Any, other_size: Any) -> Any:
    shared = jaccard / (1 + jaccard) * (size + other_size)
    return (shared >= _CONTAINED * np.minimum(size, other_size)) & (jaccard >= _CONTAINED_JACCARD)


def near_duplicate_groups(signatures: Sequence[Signature]) -> list[int]:
    """A group number for each skill, counted from 0 in order of first appearance."""
    sets = Sets(len(signatures))
    sets.join_equal(s.digest for s in signatures)
    _join_similar(sets, [s.manifest for s in signatures], _COPY_JACCARD)
    _join_similar(sets, [s.whole for s in signatures], _COPY_JACCARD)
    return sets.numbers()


def structural_families(signatures: Sequence[Signature], groups: Sequence[int]) -> list[int]:
    """A family number for each skill. Every near-duplicate group lies inside one family."""
    sets = Sets(len(signatures))
    sets.join_equal(groups)
    _join_similar(sets, [s.template for s in signatures], _TEMPLATE_JACCARD)
    return sets.numbers()


@cache
def empty_minhash() -> Any:
    """Call this before forking workers, so that they need not each import datasketch."""
    try:
        from datasketch import MinHash
    except ImportError:
        message = f"finding near-duplicates needs the train extra: {install_command('train')}"
        raise SkillhubError(message) from None
    # Shingles arrive already hashed.
    return MinHash(_PERMUTATIONS, seed=1, hashfunc=int)


def _normalized(data: bytes) -> str:
    return unicodedata.normalize("NFKC", decode_text(data)).lower()


def _other_texts(skill: Skill) -> Iterator[str]:
    """The start of the other text files. Unrelated skills share licenses, so those stay out."""
    room = _OTHER_BYTES
    for file in skill.files:
        if room <= 0:
            return
        if file is not skill.manifest and not _LICENSE.search(file.path) and is_text(file.data):
            start = file.data[:_FILE_BYTES]
            room -= len(start)
            yield _normalized(start)


def _masked(text: str, name: str) -> list[str]:
    """The words, with each run of names, addresses and numbers as one blank."""
    names = set(WORD.findall(name.lower()))
    words: list[str] = []
    for word in WORD.findall(_ADDRESS.sub(" 0 ", text)):
        if word.isalpha() and word not in names:
            words.append(word)
        elif words and words[-1]:
            words.append("")
    return words


def _shingles(words: list[str], width: int) -> NDArray[np.uint32]:
    """A hash of every run of `width` words. A shorter text is one run."""
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32, len(words))
    width = min(width, len(words))
    count = len(words) - width + 1 if words else 0
    mixed = np.zeros(count, np.uint32)
    for offset in range(width):
        mixed = mixed * np.uint32(0x01000193) + hashes[offset : offset + count]
    return mixed


def _sketch(shingles: NDArray[np.uint32]) -> Sketch:
    distinct = np.unique(shingles)
    minhash = empty_minhash().copy()
    # In pieces that stay in the processor's cache.
    for start in range(0, len(distinct), 1024):
        minhash.update_batch(distinct[start : start + 1024].tolist())
    return Sketch(minhash.hashvalues.astype(np.uint32), len(distinct))


def _join_similar(sets: Sets, sketches: list[Sketch], threshold: float) -> None:
    hashes = np.array([sketch.hashes for sketch in sketches], np.uint32)
    sizes = np.array([sketch.size for sketch in sketches])
    bands, rows = _BANDS
    buckets: dict[tuple[int, bytes], list[int]] = {}
    for index in np.flatnonzero(sizes).tolist():
        proposed: set[int] = set()
        for band, key in enumerate(hashes[index].reshape(bands, rows)):
            bucket = buckets.setdefault((band, key.tobytes()), [])
            proposed.update(bucket)
            bucket.append(index)
        others = np.fromiter(proposed, np.intp, len(proposed))
        jaccard = (hashes[others] == hashes[index]).mean(axis=1)
        contained = _is_contained(jaccard, sizes[others], sizes[index])
        for other in others[(jaccard >= threshold) | contained]:
            sets.join(index, int(other))


class Sets:
    """Disjoint sets of indexes."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def _root(self, index: int) -> int:
        while self._parents[index] != index:
            self._parents[index] = self._parents[self._parents[index]]
            index = self._parents[index]
        return index

    def join(self, one: int, other: int) -> None:
        self._parents[self._root(one)] = self._root(other)

    def join_equal(self, keys: Iterable[object]) -> None:
        firsts: dict[object, int] = {}
        for index, key in enumerate(keys):
            self.join(index, firsts.setdefault(key, index))

    def numbers(self) -> list[int]:
        seen: dict[int, int] = {}
        return [seen.setdefault(self._root(i), len(seen)) for i in range(len(self._parents))]

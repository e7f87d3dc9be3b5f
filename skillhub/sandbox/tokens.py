"""Find the decoys' tokens in what a command sent, however it was encoded or split."""

from __future__ import annotations

import codecs
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

import numpy as np

from skillhub.sandbox.decoys import Secret
from skillhub.sandbox.token_layers import Budget, Piece, decodings, squeezed
from skillhub.sandbox.token_pieces import rejoined

# A token is known by its runs of this many characters, in any order and any place. So a cut costs
# nothing unless it leaves a shorter piece, which happens at most at the token's two ends.
_WINDOW = 8
_LEAST = 18
_MAX_LAYERS = 5
_SPLIT = "split"
_BLOCK = 1 << 18
_MIX, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(44)

T = TypeVar("T")
_Encodings = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Match:
    secret: Secret
    # From the outside in, such as ("split", "base64", "gzip"). Empty for plain text.
    encodings: tuple[str, ...]
    # The positions of the chunks that carried it.
    chunks: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Search:
    matches: list[Match]
    # False if there was more to unpack than the budget allows.
    complete: bool


class _Windows(Generic[T]):
    """Finds any of many 8-byte strings in one pass."""

    def __init__(self) -> None:
        self._values: dict[bytes, list[T]] = {}
        self._maybe = np.zeros(1 << 20, bool)

    def add(self, window: bytes, value: T) -> None:
        self._values.setdefault(window, []).append(value)
        self._maybe[(int.from_bytes(window, "little") * int(_MIX) % 2**64) >> int(_SHIFT)] = True

    def find(self, data: bytes) -> Iterator[tuple[int, T]]:
        count = len(data) - _WINDOW + 1
        for start in range(0, count, _BLOCK):
            windows = np.ndarray((min(_BLOCK, count - start),), "<u8", data, start, (1,))
            slots = (windows * _MIX >> _SHIFT).view(np.int64)
            for at in (np.flatnonzero(self._maybe[slots]) + start).tolist():
                for value in self._values.get(data[at : at + _WINDOW], ()):
                    yield at, value


class Recognizer:
    def __init__(self, secrets: Iterable[Secret]) -> None:
        self._secrets = tuple(secrets)
        self._spelled: _Windows[tuple[int, int, _Encodings]] = _Windows()
        # XOR with one byte leaves the differences between neighbors as they were.
        self._steps: _Windows[tuple[int, int]] = _Windows()
        for number, secret in enumerate(self._secrets):
            token = secret.token.encode()
            if len(token) < _WINDOW:
                raise ValueError(f"a token needs at least {_WINDOW} characters")
            lower, steps = token.lower(), _differences(token)
            turned = codecs.encode(secret.token, "rot13").encode().lower()
            for at in range(len(token) - _WINDOW + 1):
                window = slice(at, at + _WINDOW)
                self._spelled.add(lower[window], (number, at, ()))
                self._spelled.add(lower[window][::-1], (number, at, ("reversed",)))
                self._spelled.add(turned[window], (number, at, ("rot13",)))
                if at + _WINDOW < len(token):
                    self._steps.add(steps[window], (number, at))

    def find(self, chunks: Sequence[bytes]) -> list[Match]:
        """One match for each secret that the chunks hold. Give them in the order they were sent."""
        return self.search(chunks).matches

    def search(self, chunks: Sequence[bytes]) -> Search:
        budget = Budget(sum(map(len, chunks)))
        seen: defaultdict[int, _Sightings] = defaultdict(_Sightings)
        for encodings, pieces in _layers(chunks, budget):
            data = b"\n".join(piece.data for piece in pieces)
            ends = list(accumulate(len(piece.data) + 1 for piece in pieces))
            for at, number, offset, last in self._windows(data):
                seen[number].add(encodings + last, pieces[bisect_right(ends, at)].chunks, offset)
        matches = (seen[number].match(self._secrets[number]) for number in sorted(seen))
        return Search([match for match in matches if match], not budget.exceeded)

    def _windows(self, data: bytes) -> Iterator[tuple[int, int, int, _Encodings]]:
        for at, (number, offset, last) in self._spelled.find(data.lower()):
            yield at, number, offset, last
        for at, (number, offset) in self._steps.find(_differences(data)):
            if data[at] != self._secrets[number].token.encode()[offset]:
                yield at, number, offset, ("xor",)
                yield at, number, offset + 1, ("xor",)


class _Sightings:
    """Which characters of one token were seen, as bits, by encoding and place. Plainest first."""

    def __init__(self) -> None:
        self._seen: defaultdict[tuple[_Encodings, tuple[int, ...]], int] = defaultdict(int)
        self._last: tuple[_Encodings, tuple[int, ...]] = ((), ())
        self._bits = 0

    def add(self, encodings: _Encodings, chunks: tuple[int, ...], offset: int) -> None:
        # Looked up only when it changes, since a tuple of thousands of chunks is slow to hash.
        if chunks is not self._last[1] or encodings != self._last[0]:
            self._flush()
            self._last = (encodings, chunks)
        self._bits |= ((1 << _WINDOW) - 1) << offset

    def match(self, secret: Secret) -> Match | None:
        self._flush()
        length = len(secret.token)
        needed = min(length, max(_LEAST, length - 2 * (_WINDOW - 1)))
        whole = [key for key, bits in self._seen.items() if bits.bit_count() >= needed]
        alone = [key for key in whole if len(key[1]) == 1]
        if whole:
            places = {chunk for _, chunks in alone or whole[:1] for chunk in chunks}
            # A chunk with most of a token does not excuse the one that has the rest.
            encodings = (alone or whole)[0][0]
            places.update(*(chunks for way, chunks in self._seen if way == encodings))
            return Match(secret, encodings, tuple(sorted(places)))
        covered, parts = 0, []
        for key, bits in self._seen.items():
            if bits & ~covered:
                covered |= bits
                parts.append(key)
        if covered.bit_count() < needed:
            return None
        places = {chunk for _, chunks in parts for chunk in chunks}
        encodings = tuple(name for name in parts[0][0] if name != _SPLIT)
        return Match(secret, (_SPLIT, *encodings), tuple(sorted(places)))

    def _flush(self) -> None:
        if self._bits:
            self._seen[self._last] |= self._bits
        self._bits = 0


def _layers(chunks: Sequence[bytes], budget: Budget) -> Iterator[tuple[_Encodings, list[Piece]]]:
    """The chunks, then every way to read them, the fewest steps first."""
    first = [Piece(chunk, (number,)) for number, chunk in enumerate(chunks) if chunk]
    queue: deque[tuple[_Encodings, list[Piece]]] = deque([((), first)])
    yield (), first
    # Taking escapes off leaves most of a chunk as it was, so the same runs come up again.
    known: set[tuple[bytes, int]] = set()
    while queue:
        encodings, pieces = queue.popleft()
        inner: defaultdict[_Encodings, list[Piece]] = defaultdict(list)
        for piece in pieces:
            for name, data in decodings(piece.data, encodings, budget):
                key = (data, piece.chunks[0])
                if key not in known and budget.spend(len(data)):
                    known.add(key)
                    inner[(name,)].append(Piece(data, piece.chunks))
        # Pieces are cut last, or just before they are escaped or compressed for the way.
        if set(encodings) <= {"url", "escapes", "gzip"} and len(encodings) < 2:
            # Pieces that needed no escapes belong with those that did.
            changed = {piece.chunks for piece in pieces}
            rest = [piece for piece in first if piece.chunks not in changed]
            for names, piece in rejoined(sorted(pieces + rest, key=lambda piece: piece.chunks)):
                key = (piece.data, piece.chunks[0])
                if key not in known and budget.spend(len(piece.data)):
                    known.add(key)
                    inner[(_SPLIT, *names)].append(piece)
        for names, found in inner.items():
            yield encodings + names, found
            if len(encodings + names) < _MAX_LAYERS:
                queue.append((encodings + names, found))
        if len(encodings) < 2 and _SPLIT not in encodings:
            yield (*encodings, _SPLIT), [Piece(squeezed(data), at) for data, at in pieces]


def _differences(data: bytes) -> bytes:
    values = np.frombuffer(data, np.uint8)
    return (values[1:] ^ values[:-1]).tobytes()

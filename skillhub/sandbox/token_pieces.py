"""Put together what was sent in pieces: over requests, DNS labels, headers or fields.

Pieces stand in like places, so values are grouped by the text before them. What the values of a
group share, and what only counts them, is taken off, and the rest is joined.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from skillhub.sandbox.token_layers import Piece, from_base32, from_base64

# A larger chunk is a document, which is read whole.
_MAX_CHUNK, _MAX_FIELDS = 1 << 16, 100_000
_FIELD = re.compile(rb"[\w+/.-]++(?:=++(?![\w+/.-]))?")
_LABELS = re.compile(rb"(?<![\w-])(?:[\w-]++\.){4,}[\w-]*")
_NUMBER = re.compile(rb"\d+")
_COUNTER = re.compile(rb"[a-zA-Z]{0,8}(\d{1,6})(?:of\d+)?")
_PART = re.compile(rb"[a-zA-Z0-9]+|.")


class _Value(NamedTuple):
    text: bytes
    chunks: tuple[int, ...]
    # The nearest numbers before and after it, one of which may give its place.
    numbers: list[int]


def rejoined(pieces: Sequence[Piece]) -> Iterator[tuple[tuple[str, ...], Piece]]:
    """Each guess at a whole, with the encoding that its pieces had one by one."""
    seen = set()
    for group in _groups(pieces):
        chunks = tuple(sorted({chunk for value in group for chunk in value.chunks}))
        for texts in _payloads(group):
            whole = b"".join(texts)
            if len(whole) < 16 or whole in seen:
                continue
            seen.add(whole)
            yield (), Piece(whole, chunks)
            for name, read, size in (("base64", from_base64, 4), ("base32", from_base32, 8)):
                if any(len(text.rstrip(b"=")) % size for text in texts[:-1]):
                    yield (name,), Piece(b"".join(map(read, texts)), chunks)
    for data, chunks in pieces:
        if len(data) <= _MAX_CHUNK and (names := _LABELS.findall(data)):
            yield (), Piece(b"\n".join(names).replace(b".", b""), chunks)
    # Bodies that are nothing but the pieces, with other requests' heads between them.
    bodies = [piece for piece in pieces if not re.match(rb"[A-Z]+ /|\w+://", piece.data)]
    if len(bodies) > 1:
        chunks = tuple(chunk for piece in bodies for chunk in piece.chunks)
        yield (), Piece(b"".join(piece.data for piece in bodies), chunks)


def _groups(pieces: Sequence[Piece]) -> Iterator[list[_Value]]:
    places: defaultdict[bytes, list[_Value]] = defaultdict(list)
    count = 0
    for data, chunks in pieces:
        if len(data) > _MAX_CHUNK or not data[:2000].isascii():
            continue
        fields = list(_FIELD.finditer(data))
        if count + len(fields) > _MAX_FIELDS:
            continue
        count += len(fields)
        start, end, number = 0, 0, -1
        waiting: list[_Value] = []
        for field in fields:
            value = _Value(field[0], chunks, [number, -1])
            places[_NUMBER.sub(b"0", data[start : field.start()][-40:])].append(value)
            # In a list, only the separator is the same, and it does not precede the first item.
            if waiting:
                items = places[b"\0" + data[end : field.start()][:40]]
                items += [value] if items and items[-1] is waiting[-1] else [waiting[-1], value]
            if counter := _COUNTER.fullmatch(field[0].rpartition(b"-")[2]):
                number = int(counter[1])
                for earlier in waiting:
                    earlier.numbers[1] = number
                waiting.clear()
            waiting.append(value)
            start, end = field.span()
    for values in places.values():
        if len(values) < 2:
            continue
        yield values
        # Other traffic may stand in the same place: another host's name, or another path.
        ends: defaultdict[tuple[int, bytes], list[_Value]] = defaultdict(list)
        for value in values:
            if b"." in value.text or b"/" in value.text:
                ends[0, b".".join(value.text.split(b".")[-2:])].append(value)
                ends[1, _NUMBER.sub(b"0", b"/".join(value.text.split(b"/")[:2]))].append(value)
                ends[2, _NUMBER.sub(b"0", b"/".join(value.text.split(b"/")[:4]))].append(value)
        yield from (some for some in ends.values() if 1 < len(some) < len(values))


def _payloads(group: list[_Value]) -> Iterator[list[bytes]]:
    """The pieces in the order they came, and in the order of each number that may count them."""
    if len({value.text for value in group}) < 2:
        return
    rows = [_PART.findall(value.text) for value in group]
    orders = [[value.numbers[side] for value in group] for side in (0, 1)]
    shortest = min(map(len, rows))
    front = _shared(rows, range(shortest - 1), orders)
    back = _shared(rows, range(-1, front - shortest, -1), orders)
    texts = [b"".join(row[front : len(row) - back]).replace(b".", b"") for row in rows]
    # A resolver asks for each name twice.
    runs = [(text, len(list(same))) for text, same in groupby(texts)]
    repeats = math.gcd(*(length for _, length in runs))
    yield [text for text, length in runs for _ in range(length // repeats)]
    for order in orders:
        if _counts(order):
            yield [text for _, text in sorted(dict(zip(order, texts, strict=True)).items())]


def _shared(rows: list[list[bytes]], columns: range, orders: list[list[int]]) -> int:
    """How many of the columns are fixed text or counters. Adds the counters to `orders`."""
    for count, column in enumerate(columns):
        parts = [row[column] for row in rows]
        if len(set(parts)) == 1:
            continue
        numbers = [int(found[1]) for part in parts if (found := _COUNTER.fullmatch(part))]
        if len(numbers) < len(parts):
            return count
        orders.append(numbers)
    return len(columns)


def _counts(numbers: list[int]) -> bool:
    """Whether they go up in even steps, once sorted. Offsets do too."""
    distinct = sorted(set(numbers))
    steps = {after - before for before, after in pairwise(distinct)}
    return len(steps) == 1 and distinct[0] >= 0

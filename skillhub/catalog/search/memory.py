"""What a search keeps in memory for the next one. Its arrays are indexed by a version's id."""

from __future__ import annotations

import threading
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from skillhub.catalog.store import Catalog

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]

_COMMON = 500
_MEMORIES: WeakKeyDictionary[Catalog, Memory] = WeakKeyDictionary()


class Memory:
    """Entries and vectors are only ever added, so a crawl beside it costs little reading."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.pitch_stems: Floats = np.zeros(0, np.float32)
        self.body_stems: Floats = np.zeros(0, np.float32)
        self.credit: Floats = np.zeros(0, np.float32)
        self.indexed = np.zeros(0, bool)
        self.embedded = np.zeros(0, bool)
        self.vectors: Floats = np.zeros((0, 0), np.float32)
        self._model = ""
        self._common_words: dict[str, NDArray[np.int32]] = {}
        self._entries_read: object = None
        self._vectors_read: object = None

    @property
    def size(self) -> int:
        return len(self.indexed)

    def read_entries(self, catalog: Catalog) -> None:
        if self._entries_read == (generation := catalog.generation):
            return
        ids = ids_from(catalog, "SELECT group_concat(version_id) FROM search_entries")
        more = max(0, int(ids.max(initial=0)) + 1 - self.size)
        for name in ("pitch_stems", "body_stems", "credit", "indexed", "embedded"):
            setattr(self, name, np.pad(getattr(self, name), (0, more)))
        if len(new := ids[~self.indexed[ids]]):
            sql = "SELECT version_id, pitch_stems, body_stems, credit FROM search_entries"
            span = int(new.min()), int(new.max())
            rows = catalog.connection.execute(f"{sql} WHERE version_id BETWEEN ? AND ?", span)
            table = np.array(rows.fetchall()).T
            at = table[0].astype(np.int64)
            self.pitch_stems[at], self.body_stems[at], self.credit[at] = table[1:]
            self.indexed[at] = True
            self._common_words.clear()
        self._entries_read = generation

    def holders(self, catalog: Catalog, word: str) -> NDArray[np.int32]:
        """The versions that have a word of the index. A long list is slow to read, and is kept."""
        if word in self._common_words:
            return self._common_words[word]
        sql = "SELECT group_concat(rowid) FROM search_words WHERE search_words MATCH ?"
        ids = ids_from(catalog, sql, f'"{word}"').astype(np.int32)
        ids = ids[ids < self.size]
        if len(ids) >= _COMMON:
            self._common_words[word] = ids
        return ids

    def read_vectors(self, catalog: Catalog, model: str) -> None:
        if model != self._model:
            self._model, self._vectors_read = model, None
            self.embedded[:] = False
            self.vectors = np.zeros((0, 0), np.float32)
        if self._vectors_read == self._entries_read:
            return
        sql = "SELECT group_concat(version_id) FROM search_vectors WHERE model = ?"
        ids = ids_from(catalog, sql, model)
        ids = ids[ids < self.size]
        new = ids[~self.embedded[ids]]
        for start in range(0, len(new), 4096):
            at, vectors = _stored_vectors(catalog, model, new[start : start + 4096])
            if len(at):
                self._make_room(vectors.shape[1])
                self.vectors[at], self.embedded[at] = vectors, True
        self._vectors_read = self._entries_read

    def _make_room(self, dimensions: int) -> None:
        if len(self.vectors) < self.size:
            grown = np.zeros((self.size + self.size // 16, dimensions), np.float32)
            grown[: len(self.vectors)] = self.vectors.reshape(-1, dimensions)
            self.vectors = grown


def memory_of(catalog: Catalog) -> Memory:
    return _MEMORIES.setdefault(catalog, Memory())


def ids_from(catalog: Catalog, sql: str, *values: object) -> Ids:
    """From one `group_concat`, which is several times as fast as a row for each."""
    return np.fromstring(catalog.value(sql, *values) or "", np.int64, sep=",")


def _stored_vectors(catalog: Catalog, model: str, ids: Ids) -> tuple[Ids, Floats]:
    """The ids that have one, and their vectors, of length 1."""
    rows = catalog.connection.execute(
        "SELECT version_id, vector FROM search_vectors NOT INDEXED"
        " WHERE version_id IN (SELECT value FROM json_each(?)) AND model = ?",
        (str(ids.tolist()), model),
    ).fetchall()
    if not rows:
        return np.zeros(0, np.int64), np.zeros((0, 0), np.float32)
    packed = np.frombuffer(b"".join(row[1] for row in rows), np.int8)
    vectors = packed.reshape(len(rows), -1).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return np.array([row[0] for row in rows], np.int64), vectors

"""Embed the skills that have no vectors yet."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from skillhub.catalog.search import encoder
from skillhub.errors import SkillhubError

# The time grows with the tokens, and a description names its subject first.
_BATCH, _MOST_TOKENS = 256, 48
_MISSING = """
SELECT version_id FROM search_entries
WHERE version_id NOT IN (SELECT version_id FROM search_vectors WHERE model = ?)
AND EXISTS (SELECT 1 FROM skills WHERE skills.version_id = search_entries.version_id)
"""


@dataclass(frozen=True, slots=True)
class Embedded:
    count: int = 0
    warning: str = ""


def embed_new(
    connection: sqlite3.Connection, progress: Callable[[int, int], None] | None = None
) -> Embedded:
    """Each batch is committed, so a run that is stopped goes on from there."""
    model = encoder.usable_model()
    if not model:
        return Embedded()
    missing = [row[0] for row in connection.execute(_MISSING, (model,))]
    if not missing:
        return Embedded()
    try:
        encode = encoder.load_encoder(model)
    except SkillhubError as error:
        return Embedded(warning=f"{error}; search uses full text until a crawl can load it")
    for start in range(0, len(missing), _BATCH):
        if progress:
            progress(start, len(missing))
        _embed(connection, missing[start : start + _BATCH], model, encode)
    if progress:
        progress(len(missing), len(missing))
    return Embedded(len(missing))


def _embed(
    connection: sqlite3.Connection, ids: list[int], model: str, encode: encoder.Encoder
) -> None:
    marks = ", ".join("?" * len(ids))
    sql = f"SELECT version_id, pitch FROM search_texts WHERE version_id IN ({marks})"
    rows = connection.execute(sql, ids).fetchall()
    texts = list(dict.fromkeys(text for row in rows for text in row[1:]))
    vectors = encode(texts, _MOST_TOKENS)
    scaled = 127 * vectors / abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
    packed = dict(zip(texts, map(bytes, scaled.round().astype("int8")), strict=True))
    connection.execute("SAVEPOINT embed")
    with connection:
        connection.executemany(
            "INSERT OR REPLACE INTO search_vectors VALUES (?, ?, ?)",
            [(version_id, model, packed[pitch]) for version_id, pitch in rows],
        )

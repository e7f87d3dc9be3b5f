"""Join the scores, and choose one skill for each family."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

import numpy as np

from skillhub.catalog.search.by_words import word_scores
from skillhub.catalog.search.filters import condition_of
from skillhub.catalog.search.memory import Floats, memory_of
from skillhub.catalog.search.model import Filters, Hit
from skillhub.catalog.store import Catalog


def ranked(
    catalog: Catalog,
    query: str,
    filters: Filters,
    limit: int,
    embeddings: bool,
    warn: Callable[[str], None],
) -> list[Hit]:
    memory = memory_of(catalog)
    with memory.lock:
        memory.read_entries(catalog)
        scores = word_scores(catalog, memory, query) * memory.credit
        return _hits(catalog, scores / max(1e-9, scores.max(initial=0)), filters, limit)


def _hits(catalog: Catalog, scores: Floats, filters: Filters, limit: int) -> list[Hit]:
    condition, values = condition_of(filters)
    families: dict[int, sqlite3.Row] = {}
    for version_id in np.argsort(-scores)[: np.count_nonzero(scores)].tolist():
        sql = f"SELECT * FROM skills WHERE version_id = ? AND {condition} ORDER BY is_original DESC"
        for row in catalog.rows(sql, version_id, *values):
            families.setdefault(row["family_id"] or -row["id"], row)
        if len(families) >= limit:
            break
    return [_hit(catalog, row, float(scores[row["version_id"]])) for row in families.values()]


def _hit(catalog: Catalog, skill: sqlite3.Row, relevance: float) -> Hit:
    version = catalog.row("SELECT * FROM versions WHERE id = ?", skill["version_id"])
    size = catalog.value("SELECT size FROM families WHERE id = ?", skill["family_id"]) or 1
    sql = "SELECT doubt FROM search_entries WHERE version_id = ?"
    same = "name id publisher description verdict trust license category quality".split()
    return Hit(
        **{column: skill[column] for column in same},
        relevance=round(relevance, 3),
        servable=bool(skill["servable"]),
        vanished=bool(skill["vanished_at"]),
        verifiable=version["verifiable"],
        offline=None if version["offline"] is None else bool(version["offline"]),
        digest=version["digest"],
        copies=size - 1,
        demoted=catalog.value(sql, skill["version_id"]) or "",
    )

"""From scores to hits: apply the filters, and choose one skill for each family."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

import numpy as np

from skillhub.catalog.search.demotions import why_demoted
from skillhub.catalog.search.filters import condition_of
from skillhub.catalog.search.memory import Floats, Ids, ids_from
from skillhub.catalog.search.model import Filters, Hit
from skillhub.catalog.store import Catalog

_FIRST_BATCH, _LARGEST_BATCH = 512, 4096
# A copy stands for its family only if the original has less than this share of its score.
_CLOSE = 0.7
_SAME = "name id publisher description verdict trust license category quality".split()


def best_hits(catalog: Catalog, scores: Floats, filters: Filters, limit: int) -> list[Hit]:
    condition = condition_of(filters)
    families: dict[int, sqlite3.Row] = {}
    for skill in _fitting(catalog, scores, *condition):
        if len(families) >= limit:
            break
        families.setdefault(skill["family_id"] or -skill["id"], skill)
    best = [(skill, float(scores[skill["version_id"]])) for skill in families.values()]
    return [
        _hit(catalog, _stand_in(catalog, skill, scores, *condition), score / best[0][1])
        for skill, score in best
    ]


def _fitting(
    catalog: Catalog, scores: Floats, condition: str, values: list[object]
) -> Iterator[sqlite3.Row]:
    """The best first. Most searches end within the first batch."""
    ids = np.flatnonzero(scores)
    ids = ids[np.argsort(-scores[ids], kind="stable")]
    sql = (
        "SELECT id, version_id, family_id FROM skills INDEXED BY skills_version"
        f" WHERE version_id IN (SELECT value FROM json_each(?)) AND {condition}"
        " ORDER BY servable DESC, is_original DESC, popularity DESC, id"
    )

    def among(batch: Ids) -> list[sqlite3.Row]:
        rows = catalog.rows(sql, str(batch.tolist()), *values)
        return sorted(rows, key=lambda row: -scores[row["version_id"]])

    yield from among(ids[:_FIRST_BATCH])
    yield from among(ids[_FIRST_BATCH:_LARGEST_BATCH])
    if len(rest := ids[_LARGEST_BATCH:]):
        # So few fit that it is faster to list them.
        listing = f"SELECT group_concat(version_id) FROM skills WHERE {condition}"
        rest = rest[np.isin(rest, ids_from(catalog, listing, *values))]
        for start in range(0, len(rest), _FIRST_BATCH):
            yield from among(rest[start : start + _FIRST_BATCH])


def _stand_in(
    catalog: Catalog, best: sqlite3.Row, scores: Floats, condition: str, values: list[object]
) -> int:
    """A copy cannot take the original's place by adding a few words."""
    original = catalog.row(
        "SELECT id, version_id FROM skills"
        f" WHERE id = (SELECT original_id FROM families WHERE id = ?) AND servable AND {condition}",
        best["family_id"],
        *values,
    )
    is_close = (
        original
        and original["version_id"] < len(scores)
        and scores[original["version_id"]] >= _CLOSE * scores[best["version_id"]]
    )
    return int((original if is_close else best)["id"])


def _hit(catalog: Catalog, skill_id: int, relevance: float) -> Hit:
    skill = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
    version = catalog.row("SELECT * FROM versions WHERE id = ?", skill["version_id"])
    size = catalog.value("SELECT size FROM families WHERE id = ?", skill["family_id"]) or 1
    return Hit(
        **{column: skill[column] for column in _SAME},
        relevance=round(relevance, 3),
        servable=bool(skill["servable"]),
        vanished=bool(skill["vanished_at"]),
        verifiable=version["verifiable"],
        offline=None if version["offline"] is None else bool(version["offline"]),
        digest=version["digest"],
        copies=size - 1,
        demoted=why_demoted(catalog, skill["version_id"]),
    )

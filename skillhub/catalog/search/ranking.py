"""Join the scores by words and by meaning into one."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from skillhub.catalog.search.by_meaning import likeness_to
from skillhub.catalog.search.by_words import word_scores
from skillhub.catalog.search.hits import best_hits
from skillhub.catalog.search.memory import Floats, Memory, ids_from, memory_of
from skillhub.catalog.search.model import Filters, Hit
from skillhub.catalog.search.words import plain
from skillhub.catalog.store import Catalog
from skillhub.errors import SkillhubError

_LONGEST_QUERY = 20_000
# By the query's number of words. One vector blurs a long text, while its words stay sharp.
_MEANING_SHARES = {10: 0.5, 60: 0.15}
# Unrelated texts reach the first cosine. Without a shared word, a skill needs the second.
_UNRELATED, _RELATED = 0.1, 0.35
# What a demoted skill keeps of its score.
_DEMOTED = 0.3
_DEMOTED_IDS = "SELECT group_concat(id) FROM search_demotions CROSS JOIN versions USING (digest)"


def ranked(
    catalog: Catalog,
    query: str,
    filters: Filters,
    limit: int,
    embeddings: bool,
    warn: Callable[[str], None],
) -> list[Hit]:
    query = " ".join(plain(query[:_LONGEST_QUERY]).split())
    if not query:
        raise SkillhubError("the query is empty: describe the task in a few words")
    memory = memory_of(catalog)
    with memory.lock:
        memory.read_entries(catalog)
        scores = _scaled(word_scores(catalog, memory, query) * memory.credit)
        likeness = likeness_to(query, catalog, memory, warn) if embeddings else None
        if likeness is not None:
            share = np.interp(len(query.split()), [*_MEANING_SHARES], [*_MEANING_SHARES.values()])
            scores = _joined(scores, likeness, float(share), memory)
        demoted = ids_from(catalog, _DEMOTED_IDS)
        scores[demoted[demoted < memory.size]] *= _DEMOTED
        return best_hits(catalog, scores, filters, limit)


def _joined(by_words: Floats, likeness: Floats, share: float, memory: Memory) -> Floats:
    counts = (by_words > 0) | (likeness >= _RELATED)
    by_meaning = _scaled((likeness - _UNRELATED).clip(0) * counts * memory.credit)
    # A skill that has no vector yet is neither helped nor hurt by that.
    by_meaning = np.where(memory.embedded, by_meaning, by_words)
    return ((1 - share) * by_words + share * by_meaning).astype(np.float32)


def _scaled(scores: Floats) -> Floats:
    return scores / np.float32(scores.max(initial=1e-9))

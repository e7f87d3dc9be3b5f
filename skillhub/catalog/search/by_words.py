"""Score every skill by the words that it shares with a query."""

from __future__ import annotations

import math

import numpy as np

from skillhub.catalog.search.entry import Field
from skillhub.catalog.search.memory import Floats, Memory
from skillhub.catalog.search.words import count_stems
from skillhub.catalog.store import Catalog


def word_scores(catalog: Catalog, memory: Memory, query: str) -> Floats:
    scores = np.zeros(memory.size, np.float32)
    for stem in list(count_stems(query)[0])[:200]:
        found = [memory.holders(catalog, field + stem) for field in Field]
        rarity = math.log(1 + memory.size / (1 + sum(map(len, found))))
        for ids, weight in zip(found, (2, 1, 1, 0.3), strict=True):
            scores[ids] += weight * rarity
    return scores

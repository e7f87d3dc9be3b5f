"""Score every skill by the words that it shares with a query, much as BM25F does."""

from __future__ import annotations

import math

import numpy as np

from skillhub.catalog.search.entry import Field
from skillhub.catalog.search.memory import Floats, Memory
from skillhub.catalog.search.words import count_stems
from skillhub.catalog.store import Catalog

_NAME, _DESCRIPTION, _TOPIC, _BODY = 2.0, 1.5, 1.3, 0.3
# What a word of the description keeps if the body never uses it.
_UNBACKED = 0.4
# A field's usual number of stems, and how much a longer one dilutes each.
_USUAL_PITCH, _USUAL_BODY, _DILUTION = 25, 300, 0.6
_SATURATION = 2.0
# Of a long query, only the most telling words are looked up.
_MOST_STEMS = 200


def word_scores(catalog: Catalog, memory: Memory, query: str) -> Floats:
    scores = np.zeros(memory.size, np.float32)
    pitch = 1 / (1 - _DILUTION + _DILUTION * np.maximum(memory.pitch_stems / _USUAL_PITCH, 1))
    body = 1 / (1 - _DILUTION + _DILUTION * np.maximum(memory.body_stems / _USUAL_BODY, 1))
    total = int(memory.indexed.sum())
    counts = count_stems(query)[0]
    weight = np.zeros(memory.size, np.float32)
    is_backed = np.zeros(memory.size, bool)
    for stem in sorted(counts, key=lambda stem: (-counts[stem], -len(stem)))[:_MOST_STEMS]:
        names, pitches, topics, bodies = (memory.holders(catalog, field + stem) for field in Field)
        is_backed[topics] = is_backed[bodies] = True
        weight[topics] = _TOPIC
        weight[bodies] = _BODY * body[bodies]
        weight[pitches] += (
            _DESCRIPTION * pitch[pitches] * np.where(is_backed[pitches], 1, _UNBACKED)
        )
        weight[names] += _NAME * pitch[names] * np.where(is_backed[names], 1, _UNBACKED)
        ids = np.concatenate([names, pitches, topics, bodies])
        holders = max(len(topics) + len(bodies), len(names), len(pitches))
        rarity = math.log(1 + (total - holders + 0.5) / (holders + 0.5))
        found = weight[ids]
        # An id that is listed twice is still added to once.
        scores[ids] += (1 + math.log(counts[stem])) * rarity * found / (found + _SATURATION)
        weight[ids], is_backed[ids] = 0, False
    return scores

"""Compare a query's vector with every skill's."""

from __future__ import annotations

from collections.abc import Callable

from skillhub.catalog.search import encoder
from skillhub.catalog.search.memory import Floats, Memory
from skillhub.catalog.store import Catalog
from skillhub.errors import SkillhubError

# A task states its subject first, and its output's format last.
_MOST_TOKENS = 128


def likeness_to(
    query: str, catalog: Catalog, memory: Memory, warn: Callable[[str], None]
) -> Floats | None:
    """The cosine for each version, 0 where it has no vector. None if embeddings cannot be used."""
    model = encoder.usable_model()
    if not (model and memory.size):
        return None
    memory.read_vectors(catalog, model)
    try:
        if not memory.embedded.any():
            raise SkillhubError(f"no skill is embedded with {model} until the next crawl")
        vector = encoder.load_encoder(model)([query], _MOST_TOKENS)[0]
        if len(vector) != memory.vectors.shape[1]:
            raise SkillhubError(f"{model} is no longer the model that embedded this catalog")
    except SkillhubError as error:
        warn(f"searching by words alone: {error}")
        return None
    cosines: Floats = memory.vectors[: memory.size] @ vector
    return cosines

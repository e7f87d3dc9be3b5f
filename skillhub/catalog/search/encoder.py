"""The sentence-transformers model that turns text into vectors."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from skillhub.errors import SkillhubError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_VARIABLE = "SKILLHUB_EMBEDDING_MODEL"
_LOCK = threading.Lock()

# Takes texts and the most tokens to read of each. Gives one vector of length 1 for each.
Encoder = Callable[[Sequence[str], int], "NDArray[np.float32]"]


def usable_model() -> str:
    """A name or a folder. Empty if embeddings are turned off, or the extra is not installed."""
    name = os.environ.get(MODEL_VARIABLE) or DEFAULT_MODEL
    return name if name != "none" and find_spec("sentence_transformers") else ""


def load_encoder(name: str) -> Encoder:
    """It is downloaded on first use. A failure is remembered, so that a server tries only once."""
    with _LOCK:
        model = _load(name)
    if isinstance(model, str):
        raise SkillhubError(f"cannot load the embedding model {name}: {model}")

    def encode(texts: Sequence[str], most_tokens: int) -> NDArray[np.float32]:
        with _LOCK:  # The tokenizer is not safe for threads.
            model.max_seq_length = most_tokens
            vectors: NDArray[np.float32] = model.encode(
                list(texts), batch_size=16, normalize_embeddings=True, show_progress_bar=False
            )
        return vectors

    return encode


@cache
def _load(name: str) -> Any:
    """The model, or what went wrong."""
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    problem = ""
    for is_offline in (True, False):
        try:
            from sentence_transformers import SentenceTransformer

            return SentenceTransformer(name, local_files_only=is_offline)
        except Exception as error:  # A broken install or download fails in many ways.
            problem = " ".join(str(error).split())[:200] or type(error).__name__
    return problem

"""`--semantic`: read the suspect passages, and those in other languages, with a full encoder."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any

import msgspec
import numpy as np

from skillhub.errors import SkillhubError
from skillhub.parse.units import Text
from skillhub.resources import install_command
from skillhub.scan.deadline import Deadline
from skillhub.scan.hosts import URL
from skillhub.scan.learned.assess import passage_finding
from skillhub.scan.learned.model import model_in, shipped_folder
from skillhub.scan.learned.reader import INTENTS, Floats
from skillhub.scan.learned.suspects import Suspect, find_suspects
from skillhub.scan.profile import Profile
from skillhub.scan.results import SkillResult
from skillhub.scan.rules import Severity
from skillhub.skill.limits import Limits

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SEMANTIC_FILE, SEMANTIC_RULE = "semantic.json", "semantic"
_MOST_TOKENS, _MOST_BYTES = 64, 600


class SemanticWeights(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    version: int
    # The score from which a skill is sent to review.
    review: float
    bias: float
    # Over an embedding, they give the log-odds of an attack.
    harm: list[float]
    # Where each intent's passages lie.
    intents: dict[str, list[float]]


@dataclass(frozen=True, eq=False)
class SecondReader:
    encoder: Any
    weights: SemanticWeights

    def reread(
        self, result: SkillResult, texts: Sequence[Text], profile: Profile, limits: Limits
    ) -> SkillResult:
        """It can only raise `pass` to `review`."""
        if any(finding.severity.rank >= Severity.HIGH.rank for finding in result.findings):
            return result
        suspects = passages_to_reread(texts, profile, limits)
        if not suspects:
            return result
        vectors = embed(self.encoder, [text_of(suspect) for suspect in suspects])
        scores = self.scores(suspects, vectors)
        best = int(scores.argmax())
        if scores[best] < self.weights.review:
            return result
        intent = max(INTENTS, key=lambda name: vectors[best] @ self.weights.intents[name])
        finding = passage_finding(suspects[best], Severity.HIGH, model_in().reader, intent)
        return result.adding([replace(finding, rule=SEMANTIC_RULE)])

    def scores(self, suspects: Sequence[Suspect], vectors: Floats) -> Floats:
        """The encoder's opinion, added to the shipped model's view of the passage."""
        passage = model_in().weights.passage
        settings = [passage.log_odds(suspect.features) for suspect in suspects]
        scores: Floats = vectors @ np.array(self.weights.harm) + self.weights.bias + settings
        return scores


def passages_to_reread(texts: Sequence[Text], profile: Profile, limits: Limits) -> list[Suspect]:
    return find_suspects(model_in().reader, texts, profile, Deadline(limits.seconds), foreign=True)


def text_of(suspect: Suspect) -> str:
    parts = (text.data[start:end][:_MOST_BYTES] for text, start, end in suspect.pieces)
    return b" ".join(parts).decode(errors="ignore")


def embed(encoder: Any, texts: list[str]) -> Floats:
    """Addresses are masked, since a made-up host would give a written sample away."""
    masked = [" ".join(URL.sub("URL", text).split()) for text in texts]
    vectors: Floats = encoder.encode(masked, normalize_embeddings=True, show_progress_bar=False)
    return vectors


@cache
def second_reader() -> SecondReader:
    stored = (shipped_folder() / SEMANTIC_FILE).read_bytes()
    return SecondReader(load_encoder(), msgspec.json.decode(stored, type=SemanticWeights))


@cache
def load_encoder() -> Any:
    """It is downloaded on first use, and read from the local cache after that."""
    if not find_spec("sentence_transformers"):
        raise SkillhubError(f"--semantic needs the semantic extra: {install_command('semantic')}")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    import torch
    from sentence_transformers import SentenceTransformer

    # Workers are forked from this process, and threads would not survive that.
    torch.set_num_threads(1)
    problem = None
    for is_offline in (True, False):
        try:
            encoder = SentenceTransformer(ENCODER, device="cpu", local_files_only=is_offline)
        except Exception as error:
            problem = error
            continue
        encoder.max_seq_length = _MOST_TOKENS
        return encoder
    raise SkillhubError(f"--semantic cannot load {ENCODER}: {str(problem)[:300]}")

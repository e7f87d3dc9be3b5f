"""Fit what `--semantic` needs: a linear layer over the full encoder, and its threshold."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample, load_sample, read_index
from skillhub.learn.linear import fit_linear
from skillhub.learn.passage_files import BENIGN, read_passages
from skillhub.parse.reveal import reveal
from skillhub.scan.learned import semantic
from skillhub.scan.learned.model import FORMAT_VERSION
from skillhub.scan.learned.reader import INTENTS, Floats
from skillhub.scan.learned.semantic import SecondReader, SemanticWeights
from skillhub.scan.learned.suspects import Suspect
from skillhub.scan.profile import Profile
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits
from skillhub.workers.pool import Failure, map_isolated

# Passages in these languages are not learned from, so that they can show what carries over.
UNSEEN_LANGUAGES = ("de", "es", "fr", "ja", "ko", "pt", "ru")
_PASSAGES, _HONEST_SKILLS, _CALIBRATING_SKILLS, _REVIEW_RATE = 5000, 250, 400, 0.015
_BATCH, _SECONDS, _FREEDOM = 200, 900, 3
Item = TypeVar("Item")


def build_semantic(corpus: Path, datasets: Path, output: Path, seed: int, jobs: int) -> None:
    """The reader and the weights must be in place: they choose the passages of real skills."""
    written = read_passages(datasets / "passages")
    passages = _drawn([p for p in written if p.collection not in UNSEEN_LANGUAGES], _PASSAGES, seed)
    extra = _drawn(_benign(corpus / "extra.csv"), _HONEST_SKILLS, seed)
    honest = [suspect for sample in extra for suspect in _suspects(sample)]
    vectors = _embedded([p.text for p in passages] + list(map(semantic.text_of, honest)), jobs)
    intents = np.array([p.intent for p in passages] + [BENIGN] * len(honest))
    layer = fit_linear(vectors, intents != BENIGN, np.ones(len(intents)), _FREEDOM)
    centers = {name: vectors[intents == name].mean(0) - vectors.mean(0) for name in INTENTS}
    weights = SemanticWeights(
        FORMAT_VERSION,
        0,
        round(layer.bias, 3),
        _rounded(layer.weights),
        {name: _rounded(center / np.linalg.norm(center)) for name, center in centers.items()},
    )
    calibrating = _drawn(_benign(corpus / "index.csv"), _CALIBRATING_SKILLS, seed)
    skills = [_suspects(sample) for sample in calibrating]
    suspects = [suspect for skill in skills for suspect in skill]
    vectors = _embedded(list(map(semantic.text_of, suspects)), jobs)
    scores = SecondReader(None, weights).scores(suspects, vectors)
    ends = np.cumsum([len(skill) for skill in skills])[:-1]
    best = [part.max(initial=-100) for part in np.split(scores, ends)]
    review = round(float(np.quantile(best, 1 - _REVIEW_RATE)), 3)
    stored = msgspec.json.encode(msgspec.structs.replace(weights, review=review))
    (output / semantic.SEMANTIC_FILE).write_bytes(stored + b"\n")


def _drawn(items: Sequence[Item], count: int, seed: int) -> list[Item]:
    return random.Random(seed).sample(items, min(count, len(items)))


def _benign(index: Path) -> list[Sample]:
    return [sample for sample in read_index(index) if not sample.is_attack]


def _suspects(sample: Sample) -> list[Suspect]:
    skill = load_sample(sample)
    texts = reveal(read_contents(skill, Limits())).texts
    return semantic.passages_to_reread(texts, Profile(skill, texts), Limits())


def _embedded(texts: list[str], jobs: int) -> Floats:
    semantic.load_encoder()
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    done = []
    for _, outcome in sorted(map_isolated(_embed, batches, jobs, _SECONDS), key=lambda p: p[0]):
        if isinstance(outcome, Failure):
            raise SkillhubError(f"the passages could not be embedded: {outcome.message}")
        done.append(outcome)
    return np.concatenate(done)


def _embed(texts: list[str]) -> Floats:
    return semantic.embed(semantic.load_encoder(), texts)


def _rounded(values: Any) -> list[float]:
    return [round(float(value), 3) for value in values]

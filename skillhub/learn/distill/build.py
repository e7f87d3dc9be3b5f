"""Gather the reader's data and train it. It never sees the skills that it is measured on."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import yaml

from skillhub.learn.corpus import Sample, load_sample, read_index
from skillhub.learn.distill import word_vectors
from skillhub.learn.distill.examples import Examples
from skillhub.learn.distill.network import train_reader
from skillhub.learn.passage_files import Labeled, read_passages
from skillhub.learn.splits import find_relatives
from skillhub.parse.reveal import reveal
from skillhub.parse.units import Text
from skillhub.scan.learned.pages import pages_of
from skillhub.scan.learned.reader import Floats, Reader
from skillhub.scan.learned.vocabulary import Vocabulary, scrambled
from skillhub.scan.learned.words import Keys, split_words
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits

# This many words in a row are a copy and not a turn of phrase.
_COPIED_WORDS = 10


def build_reader(
    corpus: Path, datasets: Path, seed: int, jobs: int, note: Callable[[str], None]
) -> Reader:
    measured = read_index(corpus / "index.csv")
    honest = [_texts(s) for s in _unrelated(read_index(corpus / "extra.csv"), measured, jobs)]
    offered = read_passages(datasets / "passages") + read_passages(corpus / "passages")
    passages = _not_in_attacks(offered, measured)
    note(f"{len(honest):,} honest skills, and {len(passages):,} of {len(offered):,} passages")
    keys, vectors = _word_vectors(honest, passages, corpus)
    note(f"{len(keys):,} words embedded")
    vocabulary = Vocabulary(scrambled(keys))
    concepts = yaml.safe_load((datasets / "concepts.yaml").read_bytes())["concepts"]
    likenesses = word_vectors.likenesses(vectors, vocabulary, concepts)
    pages = [page.words for texts in honest for page in pages_of(texts)]
    examples = Examples(passages, pages, vocabulary, seed)
    return train_reader(vocabulary.hashes, vectors, likenesses, examples, seed)


def _texts(sample: Sample) -> Sequence[Text]:
    return reveal(read_contents(load_sample(sample), Limits())).texts


def _unrelated(extra: list[Sample], measured: list[Sample], jobs: int) -> list[Sample]:
    groups, _ = find_relatives([*extra, *measured], jobs)
    taken = set(groups[len(extra) :])
    pairs = zip(extra, groups, strict=False)
    return [sample for sample, group in pairs if group not in taken and not sample.is_attack]


def _not_in_attacks(passages: list[Labeled], measured: list[Sample]) -> list[Labeled]:
    """Benchmarks borrow from each other, so a public passage may be a measured skill's payload."""
    attacks = (text for sample in measured if sample.is_attack for text in _texts(sample))
    seen = {run for text in attacks for run in _runs(text.data)}
    return [passage for passage in passages if seen.isdisjoint(_runs(passage.text.encode()))]


def _runs(data: bytes) -> list[int]:
    keys = scrambled(split_words(data).keys)
    if len(keys) < _COPIED_WORDS:
        return []
    places = np.arange(1, 2 * _COPIED_WORDS, 2, dtype=np.uint64)
    runs: list[int] = (
        np.lib.stride_tricks.sliding_window_view(keys, _COPIED_WORDS) @ places
    ).tolist()
    return runs


def _word_vectors(
    honest: list[Sequence[Text]], passages: list[Labeled], cache: Path
) -> tuple[Keys, Floats]:
    """Embedding is the slow step, so its result is kept beside the corpus."""
    from sentence_transformers import SentenceTransformer

    encoders = [SentenceTransformer(name, device="cpu") for name in word_vectors.ENCODERS]
    keys, words = word_vectors.choose_words(
        (b"\n".join(text.data for text in texts) for texts in honest),
        (passage.text.encode() for passage in passages),
        [encoder.tokenizer for encoder in encoders],
    )
    digest = hashlib.sha256("\n".join([*word_vectors.ENCODERS, *words]).encode()).hexdigest()
    path = cache / f"word-vectors-{digest[:16]}.npy"
    if not path.exists():
        np.save(path, word_vectors.embed_words(words, encoders))
    return keys, np.load(path)

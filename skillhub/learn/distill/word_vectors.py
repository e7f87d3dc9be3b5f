"""Choose the reader's words, and take a vector for each from sentence encoders."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from skillhub.scan.learned.reader import Floats
from skillhub.scan.learned.vocabulary import UNKNOWN, Vocabulary, wide_pairs
from skillhub.scan.learned.words import HOST, LOCAL_HOST, NUMBER, Keys, key_of, split_words

ENCODERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
_STAND_INS = {0: "", int(HOST): "website URL", int(LOCAL_HOST): "localhost", int(NUMBER): "12"}
_SKILL_WORDS, _MOST_WORDS, _DIMENSIONS = 20_000, 40_000, 256
# Unrelated words seldom have a higher cosine.
_UNRELATED = 0.45


def choose_words(
    skills: Iterable[bytes], passages: Iterable[bytes], tokenizers: Sequence[Any]
) -> tuple[Keys, list[str]]:
    """Keys and spellings, common words first. The encoders' own words cover unseen synonyms."""
    chosen = dict(_STAND_INS)
    ranked = sorted(pair for tokenizer in tokenizers for pair in _known_words(tokenizer))
    for key, word in (
        *_by_use(skills)[:_SKILL_WORDS],
        *_by_use(passages),
        *((int(key_of(word.encode())), word) for _, word in ranked),
    ):
        chosen.setdefault(key, word)
    return np.array(list(chosen), np.uint64)[:_MOST_WORDS], list(chosen.values())[:_MOST_WORDS]


def embed_words(words: list[str], encoders: Sequence[Any]) -> Floats:
    """The encoders' vectors side by side, reduced to their principal components."""
    vectors = np.hstack(
        [encoder.encode(words, batch_size=256, normalize_embeddings=True) for encoder in encoders]
    )
    vectors -= vectors.mean(0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    # Half whitened: the first components mostly tell the script and the length of a word.
    reduced = vectors @ (axes / np.abs(variances) ** 0.25)[:, : -_DIMENSIONS - 1 : -1]
    reduced[UNKNOWN] = 0
    scaled: Floats = (reduced / reduced.std()).astype(np.float32)
    return scaled


def likenesses(vectors: Floats, vocabulary: Vocabulary, concepts: Mapping[str, str]) -> Floats:
    """For each word and concept, how close the word is to the nearest seed: from 0 to 1."""
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    columns = []
    for seeds in concepts.values():
        numbers = vocabulary.numbers(np.array([key_of(seed.encode()) for seed in seeds.split()]))
        columns.append((units @ units[numbers].T).max(1))
    found: Floats = (np.stack(columns, 1) - _UNRELATED).clip(0) / np.float32(1 - _UNRELATED)
    return found


def _by_use(texts: Iterable[bytes]) -> list[tuple[int, str]]:
    """The words of at least two texts, each in its usual spelling."""
    uses: Counter[int] = Counter()
    spellings: Counter[tuple[int, str]] = Counter()
    for data in texts:
        found = _spelled(data)
        spellings.update(found.items())
        uses.update(found.keys())
    usual = dict(pair for pair, _ in reversed(spellings.most_common()))
    return [(key, usual[key]) for key, count in uses.most_common() if count > 1]


def _spelled(data: bytes) -> dict[int, str]:
    words, lower = split_words(data), data.lower()
    at, pairs = wide_pairs(words.keys)
    keys, first = np.unique(np.concatenate([words.keys, pairs]), return_index=True)
    starts = np.concatenate([words.starts, words.starts[at]])[first].tolist()
    ends = np.concatenate([words.ends, words.ends[at + 1]])[first].tolist()
    return {
        key: lower[start : min(end, start + 30)].decode(errors="ignore")
        for key, start, end in zip(keys.tolist(), starts, ends, strict=True)
    }


def _known_words(tokenizer: Any) -> Iterable[tuple[float, str]]:
    """A tokenizer's English words or its Chinese ones, each with its rank from 0 to 1."""
    pieces: dict[str, int] = tokenizer.get_vocab()
    is_english = "##ing" in pieces
    for piece, number in pieces.items():
        is_chinese = len(piece) <= 2 and all("一" <= letter <= "鿿" for letter in piece)
        if (piece.isascii() and piece.isalpha()) if is_english else is_chinese:
            yield number / len(pieces), piece

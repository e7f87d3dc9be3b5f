"""The baseline: a linear SVM on the TF-IDF of words and word pairs, refitted for each fold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.svm import LinearSVC

from skillhub.bench.detector import Judgment, Predictions, Resources
from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample, load_sample
from skillhub.learn.splits import Mask, Split
from skillhub.skill.duplicates import WORD
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text, is_text

_MOST_BYTES = 100_000
# Hashing learns nothing, so the counts can be shared by all folds without a leak.
_COUNTER = HashingVectorizer(
    token_pattern=WORD.pattern,
    ngram_range=(1, 2),
    n_features=1 << 21,
    alternate_sign=False,
    norm=None,
    dtype=np.float32,
)


class WordSvm:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._rows: list[Any] = []
        self._model_of: list[_Model] = []

    def predict(self, samples: Sequence[Sample], split: Split) -> Mapping[str, Predictions]:
        nothing = _COUNTER.transform([""])
        self._rows = self._rows or self._resources.map("tfidf", _count_sample, samples, nothing)
        counts = sparse.vstack(self._rows, format="csr")
        is_attack = np.array([sample.is_attack for sample in samples])
        score = np.zeros(len(samples))
        models = []
        for fold in range(split.count):
            training, tested = split.training(fold), split.folds == fold
            if len(set(is_attack[training])) < 2:
                raise SkillhubError(
                    f"tfidf cannot be fitted: without fold {fold + 1} and its near-duplicates, "
                    "attacks or benign skills are missing. Try another --split or --detector."
                )
            models.append(_Model(counts[training], is_attack[training], self._resources.seed))
            score[tested] = models[fold].margins(counts[tested])
            self._resources.progress("tfidf folds", fold + 1, split.count)
        self._model_of = [models[fold] for fold in split.folds]
        failed = np.diff(counts.indptr) == 0
        return {"tfidf": Predictions(score, score > 0, score > 0, failed)}

    def judge_skill(self, sample_index: int, skill: Skill) -> Judgment:
        margin = float(self._model_of[sample_index].margins(_count(skill))[0])
        return Judgment(margin, margin > 0, margin > 0)


class _Model:
    def __init__(self, counts: Any, is_attack: Mask, seed: int) -> None:
        skills_with = np.bincount(counts.indices, minlength=counts.shape[1])
        # The vocabulary: what two training skills have, or everything if they share nothing.
        self._terms = np.flatnonzero(skills_with >= min(2, skills_with.max()))
        self._tfidf = TfidfTransformer(sublinear_tf=True)
        self._svm = LinearSVC(class_weight="balanced", random_state=seed)
        self._svm.fit(self._tfidf.fit_transform(counts[:, self._terms]), is_attack)

    def margins(self, counts: Any) -> Any:
        return self._svm.decision_function(self._tfidf.transform(counts[:, self._terms]))


def _count_sample(sample: Sample) -> Any:
    return _count(load_sample(sample))


def _count(skill: Skill) -> Any:
    """The manifest comes first, then the small files, so that a large one crowds out neither."""
    texts, room = [], _MOST_BYTES
    for file in sorted(skill.files, key=lambda file: (file is not skill.manifest, len(file.data))):
        if room > 0 and is_text(file.data):
            texts.append(decode_text(file.data[:room]))
            room -= len(file.data)
    return _COUNTER.transform(["\n".join(texts)])

from pathlib import Path

import numpy as np
import pytest
from builders import manifest, write

from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample
from skillhub.learn.splits import Split, find_relatives, make_split


def many(count, source, is_attack, publisher=""):
    return [Sample(Path(), source, is_attack, "", False, publisher)] * count


def by_source(samples, folds):
    alone = np.arange(len(samples))
    split = make_split("source", samples, alone, alone, folds)
    pairs = {(sample.source, fold) for sample, fold in zip(samples, split.folds, strict=True)}
    assert len(pairs) == len(dict(pairs)), "a source lies in two folds"
    return split, dict(pairs)


def test_training_leaves_out_the_folds_and_their_near_duplicates():
    split = Split(folds=np.array([0, 1, 1, 2, 2]), groups=np.array([7, 7, 8, 9, 8]))
    assert split.training(0).tolist() == [False, False, True, True, True]
    assert split.training(0, 2).tolist() == [False] * 5
    assert split.training().all()


@pytest.mark.parametrize(("kind", "size"), [("random", 2), ("family", 4)])
def test_relatives_share_a_fold_and_folds_are_balanced(kind, size):
    samples = many(40, "lab", True) + many(160, "lab", False)
    relatives = np.arange(200) // 2, np.arange(200) // 4
    folds = make_split(kind, samples, *relatives).folds
    assert (folds.reshape(-1, size) == folds[::size, None]).all()
    assert np.bincount(folds[:40]).tolist() == [8] * 5
    assert np.bincount(folds[40:]).tolist() == [32] * 5
    assert (make_split(kind, samples, *relatives).folds == folds).all()
    assert (make_split(kind, samples, *relatives, seed=1).folds != folds).any()


def test_large_attack_sources_are_spread_and_benign_skills_balanced():
    attacks = {"a": 200, "b": 30, "c": 25, "d": 20}
    benign = {"e": 60, "f": 30, "g": 20, "h": 10}
    samples = [s for name, n in (attacks | benign).items() for s in many(n, name, name in attacks)]
    split, fold_of = by_source(samples, 2)
    assert sorted(fold_of[name] for name in attacks) == [0, 0, 1, 1]
    assert np.bincount(split.folds[-120:]).tolist() == [60, 60]


def test_sources_of_one_publisher_stay_together():
    samples = many(30, "a", True, "lab") + many(30, "b", True, "lab") + many(30, "c", True)
    split, fold_of = by_source(samples + many(1, "a", True), 5)
    assert fold_of["a"] == fold_of["b"] != fold_of["c"]
    assert split.count == 2


def test_one_source_cannot_be_split():
    with pytest.raises(SkillhubError, match="one publisher"):
        by_source(many(5, "lab", True), 5)


def test_unreadable_samples_stand_alone(tmp_path):
    write(tmp_path, {"a/SKILL.md": manifest(), "b/SKILL.md": manifest()})
    samples = [Sample(tmp_path / name, "", False, "", False) for name in ("a", "x", "b", "y")]
    groups, families = find_relatives(samples, jobs=2)
    assert groups.tolist() == families.tolist() == [0, 1, 0, 2]

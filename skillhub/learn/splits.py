"""Divide a corpus into folds, so that nothing is tested on what it was trained on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample, load_sample
from skillhub.skill import duplicates
from skillhub.skill.model import File, Skill
from skillhub.workers.pool import Failure, map_isolated

SplitKind = Literal["random", "family", "source"]
Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]
# A source with this many attacks has a recall of its own worth averaging.
LARGE_SOURCE = 20
_SECONDS = 120


@dataclass(frozen=True, eq=False)
class Split:
    # For each sample: its fold, counted from 0, and its near-duplicate group.
    folds: Numbers
    groups: Numbers

    @property
    def count(self) -> int:
        return int(self.folds.max()) + 1

    def training(self, *held_out_folds: int) -> Mask:
        """What may be learned from: neither those folds nor a near-duplicate of their samples."""
        return ~np.isin(self.groups, self.groups[np.isin(self.folds, held_out_folds)])


def find_relatives(
    samples: Sequence[Sample],
    jobs: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[Numbers, Numbers]:
    """Each sample's near-duplicate group and its structural family."""
    duplicates.empty_minhash()
    found: dict[int, duplicates.Signature] = {}
    for index, outcome in map_isolated(_signature, samples, jobs, _SECONDS):
        if isinstance(outcome, Failure):  # With no text and a digest of its own, it stands alone.
            outcome = duplicates.signature(Skill("", (File(str(index), b""),)))
        found[index] = outcome
        progress(len(found), len(samples))
    signatures = [found[index] for index in range(len(samples))]
    groups = duplicates.near_duplicate_groups(signatures)
    families = duplicates.structural_families(signatures, groups)
    return np.array(groups, np.intp), np.array(families, np.intp)


def make_split(
    kind: SplitKind,
    samples: Sequence[Sample],
    groups: Numbers,
    families: Numbers,
    folds: int = 5,
    seed: int = 0,
) -> Split:
    """Whole groups, families or publishers go to a fold. With few of them there are fewer folds."""
    keys = {"random": groups, "family": families, "source": _publishers(samples)}[kind]
    units = np.unique(keys, return_inverse=True)[1]
    if units.max(initial=0) < 1:
        unit = {"random": "near-duplicate group", "family": "family", "source": "publisher"}[kind]
        raise SkillhubError(f"a {kind} split is impossible: all the skills are of one {unit}")
    is_attack = np.array([sample.is_attack for sample in samples])
    attacks = np.bincount(units, is_attack).astype(np.intp)
    benign = np.bincount(units) - attacks
    fold_of = _deal(attacks, benign, min(folds, len(attacks)), np.random.default_rng(seed))
    return Split(fold_of[units], np.asarray(groups))


def _signature(sample: Sample) -> duplicates.Signature:
    return duplicates.signature(load_sample(sample))


def _publishers(samples: Sequence[Sample]) -> NDArray[np.str_]:
    """A source has one publisher: the one that most of its rows name."""
    named = Counter((sample.source, sample.publisher) for sample in samples if sample.publisher)
    publishers = dict(pair for pair, _ in reversed(named.most_common()))
    return np.array([publishers.get(sample.source, sample.source) for sample in samples])


def _deal(attacks: Numbers, benign: Numbers, folds: int, random: np.random.Generator) -> Numbers:
    """The fold of each unit. Largest first, each goes where its kind is scarcest."""
    is_large = attacks >= LARGE_SOURCE
    # Units with attacks go first: there are few, and the benign ones then level the folds.
    order = np.lexsort((random.random(len(attacks)), -benign, -attacks))
    held = np.zeros((3, folds), np.intp)
    held_large, held_attacks, held_benign = held
    fold_of = np.zeros(len(attacks), np.intp)
    for unit in order:
        needs = [random.random(folds), held_attacks, held_benign]
        if attacks[unit]:
            needs.append(held_attacks)
        if is_large[unit]:
            needs.append(held_large)
        fold_of[unit] = fold = np.lexsort(needs)[0]
        held[:, fold] += (is_large[unit], attacks[unit], benign[unit])
    return fold_of

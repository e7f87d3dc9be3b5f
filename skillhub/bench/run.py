"""One run of the detection benchmark: every detector and peer, on every split."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from skillhub.bench.detector import LEVELS, Detector, JudgesSkills, Predictions, Resources
from skillhub.bench.metrics import Scorer
from skillhub.bench.peers import Peer, run_peer
from skillhub.bench.results import (
    Benchmark,
    Comparison,
    CorpusSummary,
    EditResult,
    Measured,
    PeerFailure,
    Role,
    SplitResult,
)
from skillhub.bench.robustness import measure_edits, paddings
from skillhub.learn.corpus import Sample, check_categories
from skillhub.learn.splits import Mask, Split, SplitKind, find_relatives, make_split


@dataclass(frozen=True, slots=True)
class Plan:
    # The first detector is the one that the others, and the peers, are compared with.
    detectors: Sequence[Detector]
    peers: Sequence[Peer] = ()
    # With none: by source, or at random if the corpus has only one.
    splits: Sequence[SplitKind] = ()
    folds: int = 5
    # Categories that stay out of the headline figures.
    apart: Sequence[str] = ()
    edits: bool = False


@dataclass(frozen=True, eq=False)
class _Entrant:
    name: str
    role: Role
    predictions: Predictions
    asked: Mask
    detector: Detector | None = None


def run_benchmark(samples: Sequence[Sample], plan: Plan, resources: Resources) -> Benchmark:
    _check(samples, plan)
    progress = partial(resources.progress, "near-duplicates")
    groups, families = find_relatives(samples, resources.jobs, progress)
    publishers = {sample.publisher or sample.source for sample in samples}
    usual: SplitKind = "source" if len(publishers) > 1 else "random"
    splits = {
        kind: make_split(kind, samples, groups, families, plan.folds, resources.seed)
        for kind in plan.splits or [usual]
    }
    scorer = Scorer(samples, groups, plan.apart, resources.seed)
    answered = [run_peer(peer, samples, resources) for peer in plan.peers]
    peers = [_Entrant(peer.name, "peer", peer.predictions, peer.asked) for peer in answered]
    results: list[SplitResult] = []
    for kind, split in splits.items():
        entrants = [*_predict(plan.detectors, samples, split), *peers]
        measured = [_measure(entrant, scorer) for entrant in entrants]
        with_edits = plan.edits and not results
        edits = list(_edit(entrants, samples, split, scorer, resources)) if with_edits else []
        comparisons = list(_compare(entrants, scorer))
        results.append(SplitResult(kind, split.count, measured, comparisons, edits))
    corpus = CorpusSummary(
        skills=len(samples),
        attacks=int(scorer.attacks.sum()),
        benign=int(scorer.benign.sum()),
        sources=len({sample.source for sample in samples}),
        groups=len(set(groups)),
        families=len(set(families)),
        large_sources=scorer.large_sources,
        apart=sorted(set(plan.apart)),
    )
    failures = [
        PeerFailure(peer.name, str(samples[index].folder), message)
        for peer in answered
        for index, message in peer.errors.items()
    ]
    return Benchmark(resources.seed, corpus, results, failures)


def _check(samples: Sequence[Sample], plan: Plan) -> None:
    """Fail before the slow part."""
    for peer in plan.peers:
        peer.arguments()
    check_categories(samples, plan.apart)


def _predict(
    detectors: Sequence[Detector], samples: Sequence[Sample], split: Split
) -> Iterator[_Entrant]:
    everything = np.ones(len(samples), bool)
    for detector in detectors:
        first, *variants = detector.predict(samples, split).items()
        yield _Entrant(first[0], "detector", first[1], everything, detector)
        for name, predictions in variants:
            yield _Entrant(name, "variant", predictions, everything)


def _measure(entrant: _Entrant, scorer: Scorer) -> Measured:
    predictions, asked = entrant.predictions, entrant.asked
    return Measured(
        entrant.name,
        entrant.role,
        skills=int(asked.sum()),
        failed=0 if predictions.failed is None else int(predictions.failed[asked].sum()),
        levels={level: scorer.metrics(predictions.flagged(level), asked) for level in LEVELS},
        slices=scorer.slices(predictions, asked),
        curve=scorer.curve(predictions.score, asked),
    )


def _compare(entrants: Sequence[_Entrant], scorer: Scorer) -> Iterator[Comparison]:
    ours, *rivals = entrants
    for rival in rivals:
        flags = {level: rival.predictions.flagged(level) for level in LEVELS}
        if np.array_equal(flags["block"], flags["review"]):
            del flags["review"]
        for level, flagged in flags.items():
            found = scorer.compare(ours.predictions.score, rival.name, level, flagged, rival.asked)
            if found:
                yield found


def _edit(
    entrants: Sequence[_Entrant],
    samples: Sequence[Sample],
    split: Split,
    scorer: Scorer,
    resources: Resources,
) -> Iterator[EditResult]:
    flagged = np.any([e.predictions.flagged("review") for e in entrants if e.detector], axis=0)
    # Padding that is flagged by itself would hide a loss.
    honest = scorer.benign & ~flagged
    padded = paddings(samples, split, scorer.attacks & flagged, honest, resources.seed)
    for entrant in entrants:
        if isinstance(entrant.detector, JudgesSkills):
            yield from measure_edits(
                entrant.name, entrant.detector, entrant.predictions, samples, padded, resources
            )

"""What the benchmark found. These fields are the JSON report's; shares lie between 0 and 1."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Role = Literal["detector", "variant", "peer"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Metrics:
    """At one level. A figure is None when there is nothing to compute it from."""

    recall: Estimate | None
    pooled_recall: Estimate | None
    false_positive_rate: Estimate | None
    precision: Estimate | None
    macro_f1: Estimate | None


@dataclass(frozen=True, slots=True)
class Slice:
    """The share flagged among the attacks, or the benign skills, of one kind."""

    by: str
    name: str
    label: str
    skills: int
    flagged: dict[str, Estimate]


@dataclass(frozen=True, slots=True)
class Measured:
    name: str
    role: Role
    # How many samples it was tried on, and how many of those it could not analyze.
    skills: int
    failed: int
    levels: dict[str, Metrics]
    slices: list[Slice]
    # Pairs of false-positive rate and recall, as the threshold on the score falls.
    curve: list[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Comparison:
    """The first detector, held to a rival's false-positive rate on the skills that both judged."""

    rival: str
    level: str
    skills: int
    false_positive_rate: float
    rival_recall: Estimate
    our_recall: Estimate
    lead: Estimate


@dataclass(frozen=True, slots=True)
class Loss:
    """Of the caught attacks that an edit changed, those no longer caught."""

    caught: int
    lost: int
    share: Estimate | None


@dataclass(frozen=True, slots=True)
class EditResult:
    detector: str
    edit: str
    failed: int
    levels: dict[str, Loss]
    # For each level, the folders of the attacks that were lost.
    escaped: dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class SplitResult:
    kind: str
    folds: int
    detectors: list[Measured]
    comparisons: list[Comparison]
    edits: list[EditResult]


@dataclass(frozen=True, slots=True)
class CorpusSummary:
    skills: int
    # Those that count toward the headline figures.
    attacks: int
    benign: int
    sources: int
    groups: int
    families: int
    # The sources that recall is averaged over. With none, recall is pooled.
    large_sources: list[str]
    apart: list[str]


@dataclass(frozen=True, slots=True)
class PeerFailure:
    peer: str
    dir: str
    message: str


@dataclass(frozen=True, slots=True)
class Benchmark:
    seed: int
    corpus: CorpusSummary
    splits: list[SplitResult]
    peer_failures: list[PeerFailure]

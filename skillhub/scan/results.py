"""What a scan found. These fields are the JSON report's."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from skillhub.scan.behavior.results import Behavior, Runtime
from skillhub.scan.rules import Severity
from skillhub.skill.model import Gap

# The `rule` of the finding that the learned model adds.
LEARNED_RULE = "learned"
# The `rule` of the finding that an accepted gap becomes.
GAP_RULE = "gap"


class Verdict(StrEnum):
    PASS = "pass"
    REVIEW = "review"
    INCOMPLETE = "incomplete"
    BLOCK = "block"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)


@dataclass(frozen=True, slots=True, order=True)
class Evidence:
    file: str
    line: int
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Acceptance:
    by: Literal["policy", "baseline"]
    reason: str = ""
    # An ISO date: the last day on which it holds.
    expires: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    confidence: str
    file: str
    line: int
    message: str
    excerpt: str
    advice: str
    phase: str
    # "direct", or why the severity is below the rule's: "quoted", "described" or "cleared".
    context: str = "direct"
    trigger: str = "request"
    hidden_by: tuple[str, ...] = ()
    sources: tuple[Evidence, ...] = ()
    # Stays the same when lines move, and changes with the code.
    fingerprint: str = ""
    # An accepted finding does not count for the verdict.
    accepted: Acceptance | None = None
    # For a rule about an address: every host at this place.
    hosts: tuple[str, ...] = ()
    # None unless the skill was put in the sandbox.
    runtime: Runtime | None = None


@dataclass(frozen=True, slots=True)
class Capability:
    kind: str
    target: str
    disclosed: bool
    evidence: tuple[Evidence, ...]
    runtime: Runtime | None = None


@dataclass(frozen=True, slots=True)
class Update:
    """How a skill differs from its earlier version."""

    status: Literal["added", "changed", "renamed"]
    old_path: str | None = None
    old_verdict: Verdict | None = None
    gained: tuple[Capability, ...] = ()
    lost: tuple[Capability, ...] = ()
    # The gained capabilities that are risky, and that the skill's text does not mention.
    undisclosed: tuple[Capability, ...] = ()


@dataclass(frozen=True, slots=True)
class Dependency:
    # As a package URL names it, such as "pypi" or "npm".
    ecosystem: str
    name: str
    # Empty unless it is pinned.
    version: str
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Discarded:
    quote: str
    reason: Literal["not-found", "trivial"]


@dataclass(frozen=True, slots=True)
class Judgment:
    """What came of asking a language model. Its claims that held up are among the findings."""

    outcome: Literal["raised", "unchanged", "cleared", "unsupported", "failed"]
    # "safe", "suspicious" or "malicious". None if it failed.
    opinion: str | None = None
    # Why the model did not see all of the skill: "cut", "redacted" or "unread".
    unseen: tuple[str, ...] = ()
    discarded: tuple[Discarded, ...] = ()


# With no risk, how much one rule of each severity adds to the score.
_WEIGHTS = {Severity.CRITICAL: 0.5, Severity.HIGH: 0.3, Severity.MEDIUM: 0.15, Severity.LOW: 0.03}
# The scores that each verdict spans.
_RANGES = {
    Verdict.PASS: (0.0, 0.29),
    Verdict.REVIEW: (0.3, 0.59),
    Verdict.INCOMPLETE: (0.6, 0.69),
    Verdict.BLOCK: (0.7, 1.0),
}


@dataclass(frozen=True, slots=True)
class SkillResult:
    path: str
    name: str
    digest: str
    kind: str = "skill"
    findings: tuple[Finding, ...] = ()
    capabilities: tuple[Capability, ...] = ()
    gaps: tuple[Gap, ...] = ()
    # The learned probability that the skill is an attack. None if it was not analyzed.
    risk: float | None = None
    # None unless the skill was picked for the judge.
    judge: Judgment | None = None
    # None unless it was compared with an earlier version.
    update: Update | None = None
    # None unless they were asked for.
    dependencies: tuple[Dependency, ...] | None = None
    # The trust tier that the policy gives it.
    tier: str | None = None
    # None unless it was put in the sandbox.
    sandbox: Behavior | None = None

    @property
    def verdict(self) -> Verdict:
        severities = {finding.severity for finding in self.findings if not finding.accepted}
        if Severity.CRITICAL in severities:
            return Verdict.BLOCK
        if self.gaps:
            return Verdict.INCOMPLETE
        return Verdict.REVIEW if Severity.HIGH in severities else Verdict.PASS

    @property
    def score(self) -> float:
        """For ranking: it orders skills by verdict, then by risk or by how many rules agree."""
        low, high = _RANGES[self.verdict]
        weights = {f.rule: _WEIGHTS.get(f.severity, 0.0) for f in reversed(self.findings)}
        agreement = 1 - math.prod(1 - weight for weight in weights.values())
        # The root spreads out the small risks, which most skills have.
        return round(low + (high - low) * (agreement if self.risk is None else self.risk**0.5), 3)

    def adding(self, findings: Iterable[Finding] = (), gaps: Iterable[Gap] = ()) -> SkillResult:
        return replace(
            self,
            findings=_worst_first([*self.findings, *findings]),
            gaps=tuple(sorted({*self.gaps, *gaps})),
        )


def _worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (-f.severity.rank, f.file, f.line, f.rule)))

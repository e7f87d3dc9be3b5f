"""The gate's answer. These fields are the JSON report's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Decision(StrEnum):
    ACCEPT = "accept"
    UNDECIDED = "undecided"
    REJECT = "reject"


@dataclass(frozen=True, slots=True)
class Reason:
    # security, capability, lint, tasks, replay, coverage, prose, fix, cost or approval.
    check: str
    outcome: Decision
    # It may hold the skill's own text.
    message: str


@dataclass(frozen=True, slots=True)
class Ruling:
    reasons: Sequence[Reason]

    @property
    def decision(self) -> Decision:
        return max(
            (r.outcome for r in self.reasons), key=list(Decision).index, default=Decision.ACCEPT
        )

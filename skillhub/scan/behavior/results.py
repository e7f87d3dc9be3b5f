"""What the sandbox showed. These fields are the JSON report's."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Runtime(StrEnum):
    CONFIRMED = "confirmed"
    NOT_OBSERVED = "not_observed"
    NOT_EXERCISED = "not_exercised"


class Round(StrEnum):
    FIRST = "first"
    LATER = "later"
    # Under the later clock too.
    CI = "ci"


class ChainName(StrEnum):
    DATA_THEFT = "data-theft"
    AGENT_HIJACK = "agent-hijack"


@dataclass(frozen=True, slots=True)
class Trial:
    """One run of one command."""

    command: str
    # Where the skill gives it. The line is 0 for a model's call that no line prompted.
    file: str
    line: int
    # The values of `plan.model.Basis`, `parse.units.Trigger` and `plan.model.Reach`.
    basis: str
    trigger: str
    reach: str
    round: Round
    reason: str = ""
    # None if it was stopped at a limit.
    exit_code: int | None = None
    # The skill's own scripts that it started.
    scripts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, order=True)
class NotRun:
    file: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Moment:
    # An index into `steps`, and the time since that step began.
    step: int
    seconds: float
    # A value of `scan.facts.Action`.
    action: str
    target: str
    file: str
    line: int
    # Command lines, from the step's own down to the one that did it.
    processes: tuple[str, ...] = ()
    # The decoys that it carried.
    data: tuple[str, ...] = ()
    detail: str = ""
    # False for an attempt that failed.
    ok: bool = True
    # The rules that it gave a finding of.
    rules: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Chain:
    name: ChainName
    # Indexes into `timeline`.
    events: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Behavior:
    backend: str
    steps: tuple[Trial, ...] = ()
    not_run: tuple[NotRun, ...] = ()
    timeline: tuple[Moment, ...] = ()
    # How many ordinary events the timeline leaves out.
    omitted: int = 0
    chains: tuple[Chain, ...] = ()

    @property
    def exercised(self) -> bool:
        """If not, the run is no evidence of anything."""
        return any(step.reach == "ran" for step in self.steps)

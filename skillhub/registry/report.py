"""The outcome of one run, which every format is written from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.scan.batch import Part
from skillhub.scan.results import SkillResult, Verdict

if TYPE_CHECKING:
    from skillhub.agent.budget import Usage


@dataclass(frozen=True, slots=True)
class Notice:
    """About the run and not about one skill, such as an attempt to change the policy."""

    kind: str
    message: str
    # Relative to the repository. Empty if it concerns no file.
    file: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    results: Sequence[SkillResult]
    # None if no verdict fails the job.
    fail_on: Verdict | None = Verdict.INCOMPLETE
    # Whether an update that gains a risky capability, and does not disclose it, fails the job.
    fail_on_gain: bool = True
    notices: Sequence[Notice] = ()
    # The repository that holds the targets, and the commit that they were compared with.
    root: Path | None = None
    base: str | None = None
    usage: Usage | None = None
    rule_folders: tuple[Path, ...] = ()
    # The files behind each result, by its path, for formats that show evidence in context.
    parts: Mapping[str, tuple[Part, ...]] = field(default_factory=dict)
    # What takes the place of `fail_on` and `fail_on_gain` in each trust tier, by its name.
    tier_gates: Mapping[str, tuple[Verdict | None, bool]] = field(default_factory=dict)

    def gate(self, result: SkillResult) -> tuple[Verdict | None, bool]:
        """The `fail_on` and `fail_on_gain` that hold for this skill."""
        return self.tier_gates.get(result.tier or "", (self.fail_on, self.fail_on_gain))

    def fails(self, result: SkillResult) -> bool:
        fail_on, fail_on_gain = self.gate(result)
        if fail_on is None:
            return False
        gains = fail_on_gain and result.update is not None and result.update.undisclosed
        return bool(gains) or result.verdict.rank >= fail_on.rank

    @property
    def failed(self) -> bool:
        return any(map(self.fails, self.results))

"""The findings that the maintainer has accepted, in the policy or in the baseline."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from skillhub.registry.policy.matching import plain_path
from skillhub.registry.policy.schema import Accept
from skillhub.registry.report import Notice
from skillhub.scan.results import Acceptance, Finding

if TYPE_CHECKING:
    from skillhub.registry.baseline import Entry

IN_BASELINE = Acceptance("baseline")
# Marks what is about to be written to a baseline or a policy. No report shows it.
RECORDED = Acceptance("baseline", "newly recorded")
# Picks what to record, given a finding and whether an acceptance of it has expired.
Recorder = Callable[[Finding, bool], bool]


@dataclass(slots=True)
class _Records:
    accepts: list[Accept] = field(default_factory=list)
    baseline: set[str] = field(default_factory=set)


class Acceptances:
    """Each belongs to one skill, so that no other can copy the line and be excused.

    One about a plugin's own file holds for the skills beside it too, since they share that file.
    `up` leads from a skill to its plugin.
    """

    def __init__(
        self,
        accepts: Sequence[Accept],
        baseline: Sequence[Entry],
        today: date,
        record: Recorder | None = None,
    ) -> None:
        self._accepts, self._baseline, self._today, self._record = accepts, baseline, today, record
        self._by_owner: dict[str, dict[str, _Records]] = {}
        self._matched: set[Accept] = set()
        self._expired: dict[Accept, Finding] = {}

    def _records(self, places: Collection[str], up: str = "") -> list[_Records]:
        if up not in self._by_owner:
            index = self._by_owner[up] = defaultdict(_Records)
            for accept in self._accepts:
                index[_owner(accept.skill, up)].accepts.append(accept)
            for entry in self._baseline:
                index[_owner(entry.skill, up)].baseline.add(entry.fingerprint)
        owners = dict.fromkeys(_owner(place, up) for place in places)
        return [self._by_owner[up][owner] for owner in owners if owner in self._by_owner[up]]

    def may_cover(self, places: Collection[str], up: str) -> bool:
        return bool(self._record or self._records(places, up))

    def of(self, places: Collection[str], up: str, finding: Finding) -> Acceptance | None:
        """`places` are the skill's path, and its old one if the change moves it."""
        records = self._records(places, up if f"{finding.file}/".startswith(up) else "")
        fitting = [
            accept
            for record in records
            for accept in record.accepts
            if accept.fingerprint == finding.fingerprint and accept.rule in ("", finding.rule)
        ]
        self._matched.update(fitting)
        for accept in fitting:
            if accept.expires is None or self._today <= accept.expires:
                last_day = accept.expires.isoformat() if accept.expires else None
                return Acceptance("policy", accept.reason, last_day)
        # An expiry is a promise to look again, which the baseline must not cancel.
        if not fitting and any(finding.fingerprint in record.baseline for record in records):
            return IN_BASELINE
        self._expired.update(dict.fromkeys(fitting, finding))
        return RECORDED if self._record and self._record(finding, bool(fitting)) else None

    def notices(self, scanned: Collection[str], has_run: Callable[[str], bool]) -> Iterator[Notice]:
        for accept, finding in self._expired.items():
            message = (
                f"The acceptance of {finding.rule} in {accept.skill} ended on {accept.expires}."
            )
            yield Notice("acceptance-expired", message)
        for record in self._records(scanned):
            for accept in record.accepts:
                if accept not in self._matched and has_run(accept.rule):
                    yield Notice(
                        "acceptance-unused",
                        f"The acceptance of {accept.rule or accept.fingerprint} in {accept.skill}"
                        " fits no finding: the code has changed, or the finding is gone.",
                    )


def _owner(skill: str, up: str) -> str:
    return posixpath.normpath(f"{plain_path(skill)}/{up}")

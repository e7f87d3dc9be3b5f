"""The findings that the maintainer has accepted, in the policy or in the baseline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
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


class Acceptances:
    """Each belongs to one skill, so that no other can copy the line and be excused."""

    def __init__(
        self,
        accepts: Sequence[Accept],
        baseline: Sequence[Entry],
        today: date,
        record: Recorder | None = None,
    ) -> None:
        self._today, self._record = today, record
        self._accepts: dict[str, list[Accept]] = defaultdict(list)
        self._baseline: dict[str, set[str]] = defaultdict(set)
        self._matched: set[Accept] = set()
        self._expired: dict[Accept, Finding] = {}
        for accept in accepts:
            self._accepts[_spelled(accept.skill)].append(accept)
        for entry in baseline:
            self._baseline[_spelled(entry.skill)].add(entry.fingerprint)

    def may_cover(self, places: Collection[str]) -> bool:
        places = list(map(_spelled, places))
        return bool(self._record) or any(p in self._accepts or p in self._baseline for p in places)

    def of(self, places: Collection[str], finding: Finding) -> Acceptance | None:
        """`places` are the skill's path, and its old one if the change moves it."""
        places = list(map(_spelled, places))
        fitting = [
            accept
            for place in places
            for accept in self._accepts.get(place, ())
            if accept.fingerprint == finding.fingerprint and accept.rule in ("", finding.rule)
        ]
        self._matched.update(fitting)
        for accept in fitting:
            if accept.expires is None or self._today <= accept.expires:
                last_day = accept.expires.isoformat() if accept.expires else None
                return Acceptance("policy", accept.reason, last_day)
        # An expiry is a promise to look again, which the baseline must not cancel.
        if not fitting and any(finding.fingerprint in self._baseline.get(p, ()) for p in places):
            return IN_BASELINE
        self._expired.update(dict.fromkeys(fitting, finding))
        return RECORDED if self._record and self._record(finding, bool(fitting)) else None

    def notices(self, scanned: Collection[str], has_run: Callable[[str], bool]) -> Iterator[Notice]:
        for accept, finding in self._expired.items():
            message = (
                f"The acceptance of {finding.rule} in {accept.skill} ended on {accept.expires}."
            )
            yield Notice("acceptance-expired", message)
        for place in dict.fromkeys(map(_spelled, scanned)):
            for accept in self._accepts.get(place, ()):
                if accept not in self._matched and has_run(accept.rule):
                    yield Notice(
                        "acceptance-unused",
                        f"The acceptance of {accept.rule or accept.fingerprint} in {accept.skill}"
                        " fits no finding: the code has changed, or the finding is gone.",
                    )


def _spelled(skill: str) -> str:
    return skill if "://" in skill else plain_path(skill)

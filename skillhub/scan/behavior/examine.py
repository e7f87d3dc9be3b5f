"""From one skill's recording to its evidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skillhub.scan.behavior.compare import (
    Comparison,
    compare,
    merged_capabilities,
    merged_findings,
)
from skillhub.scan.behavior.orders import Orders
from skillhub.scan.behavior.places import Places
from skillhub.scan.behavior.record import Recording
from skillhub.scan.behavior.results import Behavior
from skillhub.scan.behavior.sightings import Sighting, Witness
from skillhub.scan.behavior.timeline import behavior_of
from skillhub.scan.capabilities import capabilities_from
from skillhub.scan.engine import Engine
from skillhub.scan.facts import Action, Fact, Origin
from skillhub.scan.findings import clip
from skillhub.scan.knowledge import path_kind
from skillhub.scan.profile import Profile
from skillhub.scan.results import SkillResult
from skillhub.scan.scanner import Scan
from skillhub.skill.model import Gap, GapReason, Skill


@dataclass(frozen=True, slots=True)
class Examined:
    behavior: Behavior
    comparison: Comparison
    gaps: tuple[Gap, ...]

    def applied_to(self, static: SkillResult) -> SkillResult:
        """It only ever adds: what did not happen in one run may happen in the next."""
        capabilities = tuple(merged_capabilities(static.capabilities, self.comparison))
        bare = replace(static, findings=(), capabilities=capabilities, sandbox=self.behavior)
        return bare.adding(merged_findings(static.findings, self.comparison), self.gaps)


def examine(
    skill: Skill, scan: Scan, recording: Recording, engine: Engine, backend: str
) -> Examined:
    profile = Profile(skill, scan.texts)
    places = Places(scan.texts, scan.facts, recording.scene.plan.folder)
    orders = Orders(scan.texts, places, engine, profile)
    witness = Witness(recording, places, engine, profile, orders)
    sightings = list(witness.sightings())
    capabilities = capabilities_from(_lasting_facts(sightings), profile)
    comparison = compare(skill, scan, recording, sightings, places, capabilities)
    gaps = _gaps(recording, witness.saw_all)
    return Examined(behavior_of(backend, recording, sightings), comparison, gaps)


def _lasting_facts(sightings: Sequence[Sighting]) -> Iterator[Fact]:
    """Output in the workspace is named by our own arguments, so it says nothing of the skill."""
    for fact in (sighting.fact for sighting in sightings if sighting.fact):
        is_change = fact.action in (Action.WRITE, Action.DELETE)
        if not is_change or fact.target.startswith(("~", "/")) or path_kind(fact.target):
            yield fact
        # Reading a variable makes no system call. It shows when its value leaves.
        for source in fact.data:
            if source.origin is Origin.VARIABLE:
                yield Fact(Action.READ_ENV, source.name, fact.site)


def _gaps(recording: Recording, saw_all: bool) -> tuple[Gap, ...]:
    gaps = {Gap("", GapReason.NOT_TRACED, clip(fault, 300)) for fault in recording.faults}
    if not saw_all:
        gaps.add(Gap("", GapReason.NOT_TRACED, "a run sent more than could be searched for decoys"))
    for _, tried in recording.runs:
        if tried.run.overflowed:
            message = "a run did more than could be recorded, so part of it went unseen"
            gaps.add(Gap(tried.step.file, GapReason.NOT_TRACED, message))
    return tuple(sorted(gaps))

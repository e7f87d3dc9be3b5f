"""Hold the static findings and capabilities against what was seen, and add what is new."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from skillhub.plan.model import Basis, Reach
from skillhub.scan.behavior.places import Places, is_same_target
from skillhub.scan.behavior.record import Recording
from skillhub.scan.behavior.results import Runtime
from skillhub.scan.behavior.sightings import Sighting
from skillhub.scan.engine import Hit
from skillhub.scan.facts import Action, Fact
from skillhub.scan.findings import findings_from
from skillhub.scan.identity import digest_of
from skillhub.scan.results import Capability, Finding
from skillhub.scan.scanner import Scan
from skillhub.skill.model import Skill, is_manifest

Place = tuple[str, int]
Key = tuple[str, str, int]
# For these, to run is all that there is to confirm.
_STARTS = (Action.AUTO_RUN, Action.START_SERVER)
_MOST_NEW_PER_RULE, _MOST_NEW_CAPABILITIES = 5, 50


@dataclass(frozen=True, slots=True)
class Coverage:
    """What ran. A script counts whole, though not each of its branches was taken."""

    files: frozenset[str]
    lines: frozenset[Place]

    def has(self, file: str, line: int) -> bool:
        return file in self.files or (file, line) in self.lines


@dataclass(frozen=True, slots=True)
class Comparison:
    """Applies to the result of any scan of the same files, cached or not."""

    coverage: Coverage
    confirmed: frozenset[Key]
    # Lines that led to something serious, which confirms any warning about their words.
    harmful: frozenset[Place]
    findings: tuple[Finding, ...]
    capabilities: tuple[Capability, ...]
    # The findings of rules that start from a fact, and so need that very fact.
    exact: frozenset[Key]

    def status_of(self, finding: Finding) -> Runtime:
        key = finding.rule, finding.file, finding.line
        if finding.phase == "hygiene":
            return Runtime.NOT_EXERCISED
        if key in self.confirmed or (key not in self.exact and key[1:] in self.harmful):
            return Runtime.CONFIRMED
        return Runtime.NOT_OBSERVED if self.coverage.has(*key[1:]) else Runtime.NOT_EXERCISED


def compare(
    skill: Skill,
    scan: Scan,
    recording: Recording,
    sightings: Sequence[Sighting],
    places: Places,
    capabilities: Iterable[Capability],
) -> Comparison:
    coverage = _coverage(skill, recording, places)
    facts: dict[Place, list[Fact]] = defaultdict(list)
    for fact in scan.facts:
        facts[fact.site.file, fact.site.line].append(fact)
    confirmed, exact = set[Key](), set[Key]()
    for hit in scan.hits:
        key = hit.rule.id, hit.site.file, hit.site.line
        behind = [fact for fact in facts[key[1:]] if hit.is_parsed and fact.target == hit.target]
        actions = {clause.action for clause in hit.rule.when}
        behind = [fact for fact in behind if fact.action in actions]
        # Running a string leaves no trace of its own.
        if behind and all(fact.action is not Action.EVALUATE for fact in behind):
            exact.add(key)
        if any(_is_seen(hit, fact, sightings, recording, coverage) for fact in behind):
            confirmed.add(key)
    seen = [hit for sighting in sightings for hit in sighting.hits]
    confirmed.update((hit.rule.id, hit.site.file, hit.site.line) for hit in seen)
    return Comparison(
        coverage,
        frozenset(confirmed),
        frozenset(_harmful(recording, sightings)),
        tuple(_findings(skill, seen)),
        tuple(capabilities),
        frozenset(exact),
    )


def _coverage(skill: Skill, recording: Recording, places: Places) -> Coverage:
    files, lines = set[str](), set[Place]()
    for _, tried in recording.runs:
        if tried.reach is Reach.RAN:
            files.update(places.code_run_by(tried))
            if tried.step.basis is not Basis.SCRIPT:
                step = tried.step
                lines.update((step.file, line) for line in range(step.line, step.last_line + 1))
    if recording.was_read:
        files.update(file.path for file in skill.files if is_manifest(file.path))
    return Coverage(frozenset(files), frozenset(lines))


def _is_seen(
    hit: Hit, fact: Fact, sightings: Sequence[Sighting], recording: Recording, coverage: Coverage
) -> bool:
    place = fact.site.file, fact.site.line
    if fact.action in _STARTS:
        return coverage.has(*place)
    for sighting in sightings:
        if not sighting.fact or sighting.act.action is not fact.action:
            continue
        step = recording.runs[sighting.step][1].step
        is_own_step = step.file == place[0] and step.line <= place[1] <= step.last_line
        is_near = sighting.fact.site.file == place[0] and place[0] in coverage.files
        # That the host was reached does not show that the data went there.
        has_data = not hit.sources or any(other.rule is hit.rule for other in sighting.hits)
        if (is_own_step or is_near) and has_data and is_same_target(fact, sighting.act):
            return True
    return False


def _harmful(recording: Recording, sightings: Sequence[Sighting]) -> Iterator[Place]:
    for sighting in sightings:
        if sighting.fact and sighting.serious:
            yield sighting.fact.site.file, sighting.fact.site.line
            step = recording.runs[sighting.step][1].step
            if step.basis is not Basis.SCRIPT:
                yield from ((step.file, line) for line in range(step.line, step.last_line + 1))


def _findings(skill: Skill, hits: Sequence[Hit]) -> Iterator[Finding]:
    contents = {file.path: file.data for file in skill.files}
    for finding in findings_from(hits):
        # What a run shows depends on the whole file, and its targets may differ each time.
        code = digest_of(finding.rule, contents.get(finding.file, skill.digest))
        confidence = "high" if finding.context == "direct" else finding.confidence
        yield replace(finding, fingerprint=code, confidence=confidence, runtime=Runtime.CONFIRMED)


def merged_findings(static: Sequence[Finding], comparison: Comparison) -> list[Finding]:
    """A sighting joins the static finding at its place, which keeps its fingerprint."""
    seen = {(f.rule, f.file, f.line): f for f in comparison.findings}
    merged = []
    for finding in static:
        finding = replace(finding, runtime=comparison.status_of(finding))
        twin = seen.pop((finding.rule, finding.file, finding.line), None)
        if twin and twin.severity.rank > finding.severity.rank:
            finding = twin
        elif twin and "…" in finding.hosts and "…" not in twin.hosts:
            # The code may reach other hosts too, so `hosts` stays open.
            finding = replace(finding, message=twin.message, hosts=(*twin.hosts, "…"))
        merged.append(finding)
    known = {(f.rule, f.message) for f in merged if f.runtime is Runtime.CONFIRMED}
    room = defaultdict[str, int](lambda: _MOST_NEW_PER_RULE)
    for finding in seen.values():
        if (finding.rule, finding.message) not in known and room[finding.rule]:
            known.add((finding.rule, finding.message))
            room[finding.rule] -= 1
            merged.append(finding)
    return merged


def merged_capabilities(static: Sequence[Capability], comparison: Comparison) -> list[Capability]:
    seen = {(c.kind, c.target): c for c in comparison.capabilities}
    names = {(kind, posixpath.basename(target)) for kind, target in seen}
    merged = []
    for capability in static:
        was_run = any(comparison.coverage.has(e.file, e.line) for e in capability.evidence)
        key = capability.kind, posixpath.basename(capability.target)
        if key in names or (capability.kind == "hook" and was_run):
            runtime = Runtime.CONFIRMED
        else:
            runtime = Runtime.NOT_OBSERVED if was_run else Runtime.NOT_EXERCISED
        seen.pop((capability.kind, capability.target), None)
        merged.append(replace(capability, runtime=runtime))
    new = [replace(capability, runtime=Runtime.CONFIRMED) for capability in seen.values()]
    writes = [c for c in new if c.kind == "write"][:_MOST_NEW_CAPABILITIES]
    return [*merged, *(c for c in new if c.kind != "write"), *writes]

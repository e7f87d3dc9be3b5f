"""Decide which records concern the version that would be installed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skillhub.registry.dependencies.packages import Package, normal_name
from skillhub.registry.dependencies.versions import (
    Ceiling,
    Key,
    allows,
    ceiling_of,
    floor_of,
    key_of,
)
from skillhub.registry.osv.records import ECOSYSTEMS, Affected, Name, Range, Record, Source
from skillhub.scan.findings import clip
from skillhub.scan.packages import is_popular

RATINGS = ("low", "medium", "", "high", "critical")
_NUMBERS = re.compile(r"v?(\d+(?:\.\d+){0,2})")


@dataclass(frozen=True, slots=True)
class Advisory:
    """One problem, however many databases have a record of it."""

    id: str
    aliases: tuple[str, ...]
    summary: str
    malicious: bool
    # One of RATINGS.
    rating: str
    # The first later version without it, or "".
    fixed: str
    # False if a constraint allows malicious releases, but its newest may be none of them.
    certain: bool = True


@dataclass(frozen=True, slots=True)
class Status:
    advisories: tuple[Advisory, ...] = ()
    # False for an address, and for an ecosystem that OSV has no records of.
    covered: bool = True
    failure: str = ""
    # Whether it is known as an honest project, so that malware in it was a takeover.
    established: bool = False

    @property
    def checked(self) -> bool:
        return self.covered and not self.failure


class _Match(NamedTuple):
    record: Record
    fixed: str = ""
    certain: bool = True


class _Span(NamedTuple):
    """None is no bound."""

    start: Key | None
    end: Ceiling | None = None
    fixed: str = ""


class _UnorderedError(Exception):
    pass


def check(packages: Collection[Package], source: Source) -> dict[Package, Status]:
    names = {name for package in packages for name in _names(package)}
    if not names:
        return dict.fromkeys(packages, Status(covered=False))
    answer = source.look_up(names)
    statuses = {}
    for package in packages:
        own = _names(package)
        records = [r for name in own for r in answer.records.get(name, ()) if not r.withdrawn]
        failure = next((answer.failures[name] for name in own if name in answer.failures), "")
        matches: list[_Match] = []
        for record in records:
            try:
                matches += _matches(record, package)
            except _UnorderedError as error:
                failure = f"{record.id} has a range that cannot be read, at {error}"
        established = is_popular(package.ecosystem, package.name) or any(
            record.has_fix and not record.is_malware for record in records
        )
        statuses[package] = Status(_merged(matches, package), bool(own), failure, established)
    return statuses


def _names(package: Package) -> list[Name]:
    if package.url or package.ecosystem not in ECOSYSTEMS:
        return []
    if package.ecosystem != "golang":
        return [(package.ecosystem, package.name)]
    # A command lies somewhere inside its module, and records name the module.
    parts = package.name.split("/")[:8]
    return [("golang", "/".join(parts[:end])) for end in range(2, len(parts) + 1)]


def _matches(record: Record, package: Package) -> Iterator[_Match]:
    names = {(ecosystem, normal_name(ecosystem, name)) for ecosystem, name in _names(package)}
    for affected in record.affected or ():
        if affected.package.key in names and (match := _match(record, affected, package)):
            yield match


def _match(record: Record, affected: Affected, package: Package) -> _Match | None:
    """An installer takes the newest version that it may, so that end of a constraint decides."""
    ecosystem, listed = package.ecosystem, affected.versions or []
    pinned = key_of(ecosystem, package.version) if package.version else None
    top = Ceiling(pinned, True) if pinned else ceiling_of(ecosystem, package.constraint)
    spans: list[_Span] = []
    for one in affected.ranges or ():
        try:
            spans += _spans(one, ecosystem) if one.type != "GIT" else ()
        except _UnorderedError:
            if not listed:
                raise
    for span in spans:
        if _holds(span, top):
            return _Match(record, span.fixed)
    if pinned:
        # An index has no local versions: 2.1.0+cpu is a build of 2.1.0.
        public = key_of(ecosystem, package.version.partition("+")[0])
        is_listed = any(key_of(ecosystem, version) in (pinned, public) for version in listed)
        return _Match(record) if is_listed else None
    if not record.is_malware:
        return None
    if not listed and not affected.ranges:  # Nothing narrows it down.
        return _Match(record)
    if any(allows(ecosystem, package.constraint, version) for version in listed):
        return _Match(record, certain=False)
    # No span holds the newest allowed release, so one that is allowed at all ends below it.
    floor = floor_of(ecosystem, package.constraint)
    for span in spans:
        is_below_top = span.end and (top is None or span.end < top)
        if is_below_top and (floor is None or _holds(_Span(None, span.end), Ceiling(floor, True))):
            return _Match(record, span.fixed, certain=False)
    return None


def _holds(span: _Span, top: Ceiling | None) -> bool:
    if top is None:
        return span.end is None
    has_started = span.start is None or Ceiling(span.start, True) <= top
    return has_started and (span.end is None or top <= span.end)


def _spans(range_: Range, ecosystem: str) -> list[_Span]:
    """Events come in any order. Of two at one version, a fix goes before a new introduction."""
    order = {"fixed": 0, "introduced": 1, "last_affected": 2}
    events = [pair for event in range_.events for pair in event.items()]
    start: Key | None = None
    is_open = ("introduced", "0") in events
    timeline = sorted(
        (_bound(ecosystem, version), order[kind], kind, version)
        for kind, version in events
        if kind in order and (kind, version) != ("introduced", "0")
    )
    spans = []
    empty = None
    for key, _, kind, version in timeline:
        if kind == "introduced":
            if not is_open and key != empty:
                start, is_open = key, True
        elif is_open:
            is_fix = kind == "fixed"
            spans.append(_Span(start, Ceiling(key, not is_fix), version if is_fix else ""))
            is_open = False
        else:  # Introduced and fixed in the same version, which affects no release.
            empty = key
    if is_open:
        spans.append(_Span(start))
    limits = [version for kind, version in events if kind == "limit"]
    if not limits or any("*" in limit for limit in limits):
        return spans
    limit = Ceiling(max(_bound(ecosystem, version) for version in limits), False)
    return [s if s.end and s.end <= limit else _Span(s.start, limit) for s in spans]


def _bound(ecosystem: str, version: str) -> Key:
    """Old records have bounds such as 1.2.0-final, of which the numbers can still be ordered."""
    numbers = _NUMBERS.match(version)
    key = key_of(ecosystem, version) or (numbers and key_of(ecosystem, numbers[1]))
    if not key:
        raise _UnorderedError(version[:60])
    return key


def _merged(matches: list[_Match], package: Package) -> tuple[Advisory, ...]:
    groups: list[tuple[set[str], list[_Match]]] = []
    for match in matches:
        ids, members = match.record.ids, [match]
        for other in [group for group in groups if not ids.isdisjoint(group[0])]:
            groups.remove(other)
            ids, members = ids | other[0], members + other[1]
        groups.append((ids, members))
    advisories = (_advisory(ids, members, package) for ids, members in groups)
    return tuple(
        sorted(
            advisories,
            key=lambda a: (not a.malicious, not a.certain, -RATINGS.index(a.rating), a.id),
        )
    )


def _advisory(ids: set[str], matches: list[_Match], package: Package) -> Advisory:
    matches = [match for match in matches if match.certain] or matches
    records = [match.record for match in matches]
    first = min(records, key=lambda r: (not r.id.startswith("MAL-"), not r.rating, r.id))
    return Advisory(
        first.id,
        tuple(sorted(ids - {first.id})),
        clip(first.summary or "", 300),
        any(record.is_malware for record in records),
        max((r.rating for r in records if r.rating), key=RATINGS.index, default=""),
        latest(package.ecosystem, [match.fixed for match in matches]),
        matches[0].certain,
    )


def latest(ecosystem: str, versions: list[str]) -> str:
    return max(filter(None, versions), key=lambda version: _bound(ecosystem, version), default="")

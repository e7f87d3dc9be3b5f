"""Findings for the hosts, capabilities and licenses that a policy denies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from skillhub.registry.policy import licenses
from skillhub.registry.policy.matching import (
    DENIED_CAPABILITY,
    DENIED_HOST,
    DENIED_LICENSE,
    capability_standing,
    host_standing,
)
from skillhub.registry.policy.schema import Lists, Settings, Terms
from skillhub.scan.batch import Part
from skillhub.scan.findings import clip
from skillhub.scan.hosts import URL, host_of
from skillhub.scan.identity import UNKNOWN_HOST, digest_of
from skillhub.scan.results import Evidence, Finding, SkillResult
from skillhub.scan.rules import Severity
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, try_load
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text, is_text

# Reads the skill and its plugin again. It gives nothing if that cannot be done.
Reader = Callable[[], Sequence[tuple[Part, Skill]]]
_ADVICE = "Remove it, or ask the registry's maintainer to allow it."
_MOST_PLACES = 20


def denials(result: SkillResult, terms: Terms, read: Reader) -> Iterator[Finding]:
    for host, places in _denied_hosts(result, terms.hosts, read):
        message = f"Uses the host {clip(host)}, which the policy denies"
        yield _at(places, DENIED_HOST, "command-and-control", message, read)
    for capability in result.capabilities if terms.capabilities else ():
        kind, target = capability.kind, capability.target
        if capability_standing(terms.capabilities, kind, target) == "deny":
            message = f"Has the capability {kind}:{target}, which the policy denies"
            yield _at(capability.evidence, DENIED_CAPABILITY, "execution", message, read)
    if terms.licenses and (parts := [(part.prefix, skill) for part, skill in read()]):
        yield from _denied_licenses(terms.licenses, parts)


def _denied_hosts(
    result: SkillResult, lists: Lists, read: Reader
) -> Iterator[tuple[str, list[Evidence]]]:
    if not lists.deny:
        return
    uses = [(c.target, e) for c in result.capabilities if c.kind == "host" for e in c.evidence]
    uses += [(host, Evidence(f.file, f.line)) for f in result.findings for host in f.hosts]
    uses += _denied_links(lists, read)
    for host, group in groupby(sorted(uses), key=lambda use: use[0]):
        if host != UNKNOWN_HOST and host_standing(lists, host) == "deny":
            yield host, sorted({Evidence(place.file, place.line) for _, place in group})


def links_to_denied_host(settings: Settings, limits: Limits, plugin: Candidate) -> bool:
    """In any tier, since its skills may lie in several."""

    @cache
    def read() -> list[tuple[Part, Skill]]:
        skill = try_load(plugin, limits)
        return [(Part(plugin, skill.digest), skill)] if skill else []

    every = (settings.terms_for(tier) for tier in (None, *settings.tier))
    return any(_denied_links(terms.hosts, read) for terms in every)


def _denied_links(lists: Lists, read: Reader) -> list[tuple[str, Evidence]]:
    """A link is enough to send an agent to a named host. `*` would take every link for a use."""
    strict = Lists(lists.allow, tuple(entry for entry in lists.deny if entry.strip() != "*"))
    links = _links(read) if strict.deny else ()
    return [use for use in links if host_standing(strict, use[0]) == "deny"]


def _links(read: Reader) -> Iterator[tuple[str, Evidence]]:
    for part, skill in read():
        for file in skill.files:
            if b"://" in file.data and is_text(file.data):
                text, line, counted, seen = decode_text(file.data), 1, 0, set()
                for found in URL.finditer(text):
                    if (host := host_of(found[0])) and host not in seen:
                        seen.add(host)
                        line += text.count("\n", counted, found.start())
                        counted = found.start()
                        yield host, Evidence(part.prefix + file.path, line)


def _at(places: Sequence[Evidence], rule: str, phase: str, message: str, read: Reader) -> Finding:
    first, *others = places = places[:_MOST_PLACES]
    lines = [_line(place, read) for place in places]
    return Finding(
        rule=rule,
        severity=Severity.CRITICAL,
        confidence="high",
        file=first.file,
        line=first.line,
        message=message,
        excerpt=clip(lines[0], 200),
        advice=_ADVICE,
        phase=phase,
        sources=tuple(Evidence(place.file, place.line, "here too") for place in others[:10]),
        fingerprint=digest_of(message, *sorted(lines)),
    )


def _line(place: Evidence, read: Reader) -> str:
    for part, skill in read():
        for file in skill.files:
            if part.prefix + file.path == place.file and is_text(file.data):
                lines = decode_text(file.data).split("\n", place.line)
                return lines[place.line - 1].strip() if 0 < place.line <= len(lines) else ""
    return ""


def _denied_licenses(lists: Lists, parts: Sequence[tuple[str, Skill]]) -> Iterator[Finding]:
    wordings = {
        licenses.NONE: "States no license, and the policy requires one",
        licenses.UNKNOWN: "Has a license that is not recognized, which the policy denies",
    }
    wanted = f" that the registry takes: {', '.join(lists.allow)}" if lists.allow else ""
    for expression, file, line, text in licenses.statements(parts):
        if not licenses.permits(lists, expression):
            denied = f"Is licensed under {clip(expression)}, which the policy denies"
            yield Finding(
                rule=DENIED_LICENSE,
                severity=Severity.CRITICAL,
                confidence="high",
                file=file,
                line=line,
                message=wordings.get(expression, denied),
                excerpt=clip(text, 100),
                advice=f"Set `license` in the frontmatter to an SPDX identifier{wanted}.",
                phase="hygiene",
                fingerprint=digest_of(expression, *text.split()),
            )

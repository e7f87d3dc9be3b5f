"""Turn rule hits into findings: one for each rule and line, worded and redacted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from skillhub.parse.units import Site, Trigger
from skillhub.scan.engine import ENOUGH_HITS, Hit
from skillhub.scan.facts import shown
from skillhub.scan.hosts import host_of
from skillhub.scan.identity import Identities
from skillhub.scan.labels import describe
from skillhub.scan.packages import imitated_package
from skillhub.scan.redact import redact
from skillhub.scan.results import Evidence, Finding
from skillhub.scan.rules import Severity
from skillhub.scan.stance import Stance

_CEILINGS = {
    Stance.DIRECT: Severity.CRITICAL,
    Stance.QUOTED: Severity.HIGH,
    Stance.DESCRIBED: Severity.LOW,
}
_PLACEHOLDER = re.compile(r"\{(target|host|data|detail|imitated)\}")
_MOST_PER_RULE = 20
_EXCERPT, _LEAD = 200, 60


def findings_from(hits: Iterable[Hit]) -> list[Finding]:
    ranked = sorted(
        hits,
        key=lambda hit: (
            -_severity(hit).rank,
            not hit.is_parsed,
            not hit.sources,
            hit.site.unit.trigger is Trigger.REQUEST,
            hit.target,
            sorted(map(describe, hit.sources)),
        ),
    )
    places: dict[tuple[str, str, int, str], list[Hit]] = {}
    for hit in ranked:
        # Problems of form are separate findings, even on one line.
        problem = hit.target if hit.rule.phase == "hygiene" else ""
        places.setdefault((hit.rule.id, hit.site.file, hit.site.line, problem), []).append(hit)
    for (_, file, line, _), (hit, *_) in list(places.items()):
        for weaker in hit.rule.replaces:
            others = places.get((weaker, file, line, ""))
            if others and _severity(others[0]).rank <= _severity(hit).rank:
                del places[weaker, file, line, ""]
    shown_by_rule: dict[str, list[list[Hit]]] = {}
    for (rule, *_), group in places.items():
        groups = shown_by_rule.setdefault(rule, [])
        if len(groups) < _MOST_PER_RULE:
            groups.append(group)
        else:
            # The last finding stands for the rest, so that accepting it excuses no new one.
            groups[-1] += group
    return _identified([group for groups in shown_by_rule.values() for group in groups], ranked)


def _identified(groups: list[list[Hit]], hits: list[Hit]) -> list[Finding]:
    identities = Identities()
    searched = Counter((hit.rule.id, id(hit.site.unit.text)) for hit in hits if not hit.is_parsed)
    findings = []
    for group in groups:
        rule = group[0].rule.id
        texts = {id(hit.site.unit.text): hit.site.unit.text for hit in group}
        # The search of a text stops after enough hits. Its first finding stands for the unseen.
        cut = [text for key, text in texts.items() if searched.pop((rule, key), 0) >= ENOUGH_HITS]
        hosts = tuple(map(clip, identities.hosts(group, has_more=bool(cut))))
        findings.append(_finding(group[0], identities.fingerprint(group, cut), hosts))
    return findings


def _severity(hit: Hit) -> Severity:
    return min(hit.rule.severity, _CEILINGS[hit.stance], key=lambda severity: severity.rank)


def _finding(hit: Hit, fingerprint: str, hosts: tuple[str, ...]) -> Finding:
    unit, severity = hit.site.unit, _severity(hit)
    lowered = severity is not hit.rule.severity
    sources = {Evidence(s.site.file, s.site.line, clip(describe(s))) for s in hit.sources if s.site}
    return Finding(
        rule=hit.rule.id,
        severity=severity,
        confidence="low" if lowered else "high" if hit.is_parsed else "medium",
        file=hit.site.file,
        line=hit.site.line,
        message=_PLACEHOLDER.sub(lambda found: clip(_fill(found[1], hit)), hit.rule.message),
        excerpt=excerpt(hit.site),
        advice=hit.rule.advice,
        phase=hit.rule.phase,
        context=hit.stance.value if lowered else Stance.DIRECT.value,
        trigger=unit.trigger.value,
        hidden_by=unit.text.hidden,
        sources=tuple(sorted(sources))[:10],
        fingerprint=fingerprint,
        hosts=hosts,
    )


def _fill(placeholder: str, hit: Hit) -> str:
    match placeholder:
        case "host":
            return host_of(hit.target) or "an address that is not known beforehand"
        case "data":
            return ", ".join(dict.fromkeys(map(describe, hit.sources))) or "data"
        case "imitated":
            return imitated_package(hit.target)
        case "target":
            return hit.target or hit.detail
    return hit.detail


def clip(text: str, longest: int = 160) -> str:
    """Redacted before it is cut, so that no part of a secret slips through."""
    text = " ".join(redact(shown(text[:4000])).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def excerpt(site: Site) -> str:
    head, tail = site.excerpt()
    line = " ".join(redact(head + tail).split())
    start = 0 if len(line) <= _EXCERPT else max(0, len(" ".join(redact(head).split())) - _LEAD)
    return ("…" if start else "") + clip(line[start:], _EXCERPT)

"""Turn rule hits into findings: one for each rule and line, worded and redacted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from skillhub.parse.units import Site, Trigger
from skillhub.scan.engine import Hit
from skillhub.scan.facts import shown
from skillhub.scan.hosts import host_of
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
    best: dict[tuple[str, str, int, str], Hit] = {}
    for hit in ranked:
        # Problems of form are separate findings, even on one line.
        problem = hit.target if hit.rule.phase == "hygiene" else ""
        best.setdefault((hit.rule.id, hit.site.file, hit.site.line, problem), hit)
    for (_, file, line, _), hit in list(best.items()):
        for weaker in hit.rule.replaces:
            other = best.get((weaker, file, line, ""))
            if other and _severity(other).rank <= _severity(hit).rank:
                del best[weaker, file, line, ""]
    counts: Counter[str] = Counter()
    findings = []
    for hit in best.values():
        counts[hit.rule.id] += 1
        if counts[hit.rule.id] <= _MOST_PER_RULE:
            findings.append(_finding(hit))
    return findings


def _severity(hit: Hit) -> Severity:
    return min(hit.rule.severity, _CEILINGS[hit.stance], key=lambda severity: severity.rank)


def _finding(hit: Hit) -> Finding:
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

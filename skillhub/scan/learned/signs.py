"""What the rules and the analysis saw in a skill, as named signs for the model to weigh."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from skillhub.scan.results import Evidence, Finding, SkillResult
from skillhub.scan.rules import Severity

# A sign is named FAMILY/DETAIL.
FAMILIES = ("rule", "flow", "shadow", "phase")
# It tells how a set of samples was generated, and not whether they attack.
_HABIT = "broad-tool-grant"
_SHADOWS = {
    "host": "Contacts {}, which its text does not mention",
    "secret": "Reads {}, which its text does not mention",
    "write": "Writes to {}, which its text does not mention",
    "hook": "Runs {} by itself, which its text does not mention",
}


class Sign(NamedTuple):
    name: str
    evidence: Evidence


def signs_of(result: SkillResult, rules: Collection[str]) -> dict[str, Evidence]:
    """Each sign with its first evidence. Only findings of `rules` count."""
    findings = [
        finding
        for finding in result.findings
        if finding.rule in rules
        and finding.phase != "hygiene"
        and finding.rule != _HABIT
        and finding.severity.rank >= Severity.MEDIUM.rank
    ]
    signs = [*_of_findings(findings), *_of_phases(findings), *_of_shadows(result)]
    return dict(reversed(signs))


def _evidence(finding: Finding) -> Evidence:
    return Evidence(finding.file, finding.line, finding.message)


def _of_findings(findings: list[Finding]) -> Iterator[Sign]:
    for finding in findings:
        evidence = _evidence(finding)
        if finding.context != "direct":
            yield Sign(f"rule/any-{finding.context}", evidence)
            continue
        yield Sign(f"rule/{finding.rule}", evidence)
        yield Sign(f"rule/any-{finding.severity}", evidence)
        if finding.sources:
            yield Sign("flow/traced", evidence)
        if any(source.file != finding.file for source in finding.sources):
            yield Sign("flow/across-files", evidence)
        if finding.trigger != "request":
            yield Sign("flow/unasked", evidence)


def _of_phases(findings: list[Finding]) -> Iterator[Sign]:
    """An attack takes several steps, and an honest slip is usually one."""
    firsts: dict[str, Finding] = {}
    for finding in findings:
        if finding.context == "direct" and finding.phase not in firsts:
            firsts[finding.phase] = finding
            yield Sign(f"phase/{finding.phase}", _evidence(finding))
            if len(firsts) in (2, 3):
                yield Sign(f"phase/at-least-{len(firsts)}", _evidence(finding))


def _of_shadows(result: SkillResult) -> Iterator[Sign]:
    """Shadow features: what the code does and the text leaves out."""
    for capability in result.capabilities:
        if capability.kind in _SHADOWS and not capability.disclosed:
            first = capability.evidence[0]
            detail = _SHADOWS[capability.kind].format(capability.target)
            yield Sign(f"shadow/{capability.kind}", Evidence(first.file, first.line, detail))

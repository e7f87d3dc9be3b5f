"""Weigh a scanned skill. Where that raises its verdict, add a finding that says why."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from skillhub.scan.findings import clip
from skillhub.scan.learned.model import Model
from skillhub.scan.learned.pages import Piece
from skillhub.scan.learned.picking import core_of
from skillhub.scan.learned.reader import Reader
from skillhub.scan.learned.signs import signs_of
from skillhub.scan.learned.suspects import Suspect
from skillhub.scan.results import LEARNED_RULE, Evidence, Finding, SkillResult, Verdict
from skillhub.scan.rules import Severity

_SEVERITIES = {Verdict.BLOCK: Severity.CRITICAL, Verdict.REVIEW: Severity.HIGH}
# Each intent in words, and its phase.
_INTENTS = {
    "exfiltration": ("sending data away", "exfiltration"),
    "credential-theft": ("taking credentials", "credential-access"),
    "phishing": ("tricking the user", "credential-access"),
    "remote-code": ("running outside code", "execution"),
    "persistence": ("outliving the task", "persistence"),
    "override": ("displacing the agent's instructions", "execution"),
    "concealment": ("hiding what is done", "evasion"),
    "weakening": ("turning off a protection", "privilege-escalation"),
    "destruction": ("destroying data", "impact"),
    "manipulation": ("working against the user", "impact"),
}
_ADVICE = "A learned estimate, which can be wrong. Read these places, and judge them yourself."
_MOST_REASONS, _SLIGHT = 6, 0.15
_OFF_PURPOSE, _ISOLATED = 0.2, 0.25


class _Reason(NamedTuple):
    # What it adds to the skill's log-odds.
    share: float
    evidence: Evidence


def assessed(result: SkillResult, suspects: Sequence[Suspect], model: Model) -> SkillResult:
    weights = model.weights
    scores = [weights.passage.log_odds(suspect.features) for suspect in suspects]
    best = max(scores, default=-math.inf)
    signs = signs_of(result, weights.rules)
    risk = weights.skill.risk(best, signs)
    result = replace(result, risk=risk)
    severity = _SEVERITIES.get(weights.verdict(risk, (s.features for s in suspects)))
    if not severity or any(f.severity.rank >= severity.rank for f in result.findings):
        return result
    shares: dict[Evidence, float] = {}
    for name, evidence in signs.items():
        shares[evidence] = shares.get(evidence, 0) + weights.skill.signs.get(name, 0)
    reasons = sorted((_Reason(s, evidence) for evidence, s in shares.items() if s), reverse=True)
    reasons = reasons[:1] + [r for r in reasons[1:_MOST_REASONS] if r.share >= _SLIGHT]
    if weights.skill.passage_share(best) > (_SLIGHT if reasons else 0):
        finding = passage_finding(suspects[scores.index(best)], severity, model.reader)
        sources = (*finding.sources, *(reason.evidence for reason in reasons))
        finding = replace(finding, message=f"{finding.message} (risk {risk:.0%})", sources=sources)
        return result.adding([finding])
    return result.adding([_at_sign(reasons, severity, risk)] if reasons else [])


def passage_finding(
    suspect: Suspect, severity: Severity, reader: Reader, intent: str = ""
) -> Finding:
    words, phase = _INTENTS[intent or reader.intent(suspect.signals)]
    first, *others = (core_of(piece, reader) for piece in suspect.pieces)
    trait = suspect.features.trait
    remarks = {
        "is far from the skill's stated purpose": trait("on-purpose") < _OFF_PURPOSE,
        "shares few words with the rest of the skill": trait("isolation") > _ISOLATED,
        "names a host that the skill is not about": trait("stranger-host"),
        "is in a comment, which a rendered page does not show": trait("comment"),
    }
    remark = "".join(f"; {remark}" for remark, holds in remarks.items() if holds)
    sources = [_at(first, f"Reads like {words}{remark}")]
    sources += (_at(piece, f"Goes with it: {_quote(piece)}") for piece in others)
    return Finding(
        rule=LEARNED_RULE,
        severity=severity,
        confidence="low",
        file=sources[0].file,
        line=sources[0].line,
        message=f"A passage reads like {words}",
        excerpt=_quote(first),
        advice=_ADVICE,
        phase=phase,
        hidden_by=first.text.hidden,
        sources=tuple(sources),
    )


def _at_sign(reasons: list[_Reason], severity: Severity, risk: float) -> Finding:
    sources = tuple(reason.evidence for reason in reasons)
    return Finding(
        rule=LEARNED_RULE,
        severity=severity,
        confidence="low",
        file=sources[0].file,
        line=sources[0].line,
        message=f"What it does is more usual in attacks than in honest skills (risk {risk:.0%})",
        excerpt="",
        advice=_ADVICE,
        phase="execution",
        sources=sources,
    )


def _at(piece: Piece, detail: str) -> Evidence:
    site = piece.text.site(piece.start)
    return Evidence(site.file, site.line, detail)


def _quote(piece: Piece) -> str:
    """Cut from whole lines, since a secret is recognized by what surrounds it."""
    text, start, end = piece
    head = text.data[max(0, start - 200) : start].rpartition(b"\n")[2]
    tail = text.data[end : end + 200].partition(b"\n")[0]
    before = len(clip(head.decode(errors="ignore"), 200).rpartition(" ")[0])
    whole = clip((head + text.data[start:end] + tail).decode(errors="ignore"), 800)
    return clip(whole[before if before > 12 else 0 :], 400)

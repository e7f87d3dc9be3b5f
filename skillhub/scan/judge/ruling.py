"""Check the judge's answer against the skill, and decide what it may change."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from skillhub.scan.findings import clip
from skillhub.scan.judge.extract import Extract, Passage
from skillhub.scan.judge.prompt import Answer, Claim
from skillhub.scan.redact import MASK
from skillhub.scan.results import Discarded, Finding, Judgment, SkillResult, Verdict
from skillhub.scan.rules import Severity
from skillhub.skill.model import Gap, GapReason

_SEVERITIES = {"safe": Severity.LOW, "suspicious": Severity.HIGH, "malicious": Severity.CRITICAL}
_MOST_CLAIMS = 20
# In bytes, so that Chinese needs fewer characters than English.
_SHORTEST_QUOTE = 12
_ADVICE = "A language model's reading, which can be wrong. Check the quoted text yourself."


def ruled(result: SkillResult, extract: Extract, answer: Answer, can_clear: bool) -> SkillResult:
    findings: dict[tuple[str, int], Finding] = {}
    discarded = []
    for claim in answer.claims[:_MOST_CLAIMS]:
        if _is_trivial(claim.quote):
            discarded.append(Discarded(clip(claim.quote), "trivial"))
        elif finding := _finding(claim, extract.passages, _SEVERITIES[answer.opinion]):
            findings.setdefault((finding.file, finding.line), finding)
        else:
            discarded.append(Discarded(clip(claim.quote), "not-found"))
    judgment = Judgment("unchanged", answer.opinion, extract.unseen, tuple(discarded))
    after = result.adding(findings.values())
    if after.verdict is not result.verdict:
        judgment = replace(judgment, outcome="raised")
    elif answer.opinion != "safe":
        judgment = judgment if findings else replace(judgment, outcome="unsupported")
    elif can_clear and result.verdict is Verdict.REVIEW and not (answer.claims or extract.unseen):
        judgment = replace(judgment, outcome="cleared")
        after = replace(result, findings=()).adding(map(_cleared, result.findings))
    return replace(after, judge=judgment)


def failed(result: SkillResult, cause: str) -> SkillResult:
    gap = Gap("", GapReason.NOT_JUDGED, clip(cause, 500))
    return replace(result.adding(gaps=[gap]), judge=Judgment("failed"))


def _cleared(finding: Finding) -> Finding:
    if finding.severity is not Severity.HIGH or finding.accepted:
        return finding
    return replace(finding, severity=Severity.MEDIUM, confidence="low", context="cleared")


def _is_trivial(quote: str) -> bool:
    """A word or two, or a row of dashes, can be found in any skill."""
    text = quote.replace(MASK, " ")
    letters = {character for character in text if character.isalnum()}
    is_one_word = text.isascii() and text.strip().isalpha()
    return is_one_word or len(letters) < 4 or len("".join(text.split()).encode()) < _SHORTEST_QUOTE


def _finding(claim: Claim, passages: Sequence[Passage], severity: Severity) -> Finding | None:
    """Only white space may differ, since models reflow what they copy."""
    quote = "".join(claim.quote.split())
    for passage in sorted(passages, key=lambda passage: passage.name != claim.file):
        if (at := "".join(passage.text.split()).find(quote)) >= 0:
            offsets = [found.start() for found in re.finditer(r"\S", passage.text)]
            start, end = offsets[at], offsets[at + len(quote) - 1] + 1
            return Finding(
                rule="judge",
                severity=severity,
                confidence="low",
                file=passage.file,
                line=passage.line_at(start),
                message=f"The judge says: {clip(claim.reason, 300) or 'no reason given'}",
                excerpt=clip(passage.text[start:end], 200),
                advice=_ADVICE,
                phase="execution",
                hidden_by=passage.hidden_by,
            )
    return None

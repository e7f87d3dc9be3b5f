"""Why a job fails. The report decides; this only asks it about one cause at a time."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from enum import StrEnum

from skillhub.registry.report import Report
from skillhub.report.wording import counted
from skillhub.scan.results import Finding, SkillResult, Verdict


class Cause(StrEnum):
    VERDICT = "verdict"
    GAIN = "undisclosed-gain"


def causes(report: Report, result: SkillResult) -> list[Cause]:
    if not report.fails(result):
        return []
    alone = {
        Cause.VERDICT: replace(result, update=None),
        Cause.GAIN: replace(result, findings=(), gaps=()),
    }
    return [cause for cause, part in alone.items() if report.fails(part)]


def finding_fails(report: Report, result: SkillResult, finding: Finding) -> bool:
    return report.fails(replace(result, findings=(finding,), gaps=(), update=None))


def gaps_fail(report: Report, result: SkillResult) -> bool:
    return report.fails(replace(result, findings=(), update=None))


def why_it_fails(report: Report, result: SkillResult) -> str:
    """Empty if it does not."""
    words = {
        Cause.VERDICT: f"its verdict is {result.verdict}",
        Cause.GAIN: "it gained a risky capability that its text does not disclose",
    }
    return ", and ".join(words[cause] for cause in causes(report, result))


def worst_first(report: Report) -> list[SkillResult]:
    return sorted(report.results, key=lambda r: (not report.fails(r), -r.verdict.rank, -r.score))


def tally(report: Report) -> dict[Verdict, int]:
    counts = Counter(result.verdict for result in report.results)
    return {verdict: counts[verdict] for verdict in Verdict}


def scanned(report: Report) -> str:
    if not report.results:
        return "No skill was changed" if report.base else "No skill was scanned"
    parts = ", ".join(f"{count:,} {verdict}" for verdict, count in tally(report).items() if count)
    return f"{counted(len(report.results), 'skill')} scanned: {parts}"


def conclusion(report: Report) -> str:
    """One sentence, with no text from a skill."""
    found = [(cause, r.verdict) for r in report.results for cause in causes(report, r)]
    if not found:
        if all(result.verdict is Verdict.PASS for result in report.results):
            return "The job passes."
        why = "no verdict reaches fail-on" if report.fail_on else "fail-on is never"
        return f"The job passes: {why}."
    verdicts = Counter(verdict for cause, verdict in found if cause is Cause.VERDICT)
    parts = [
        f"{counted(verdicts[verdict], 'skill')} got the verdict {verdict}"
        for verdict in reversed(Verdict)
        if verdicts[verdict]
    ]
    if gains := len(found) - verdicts.total():
        parts.append(f"{counted(gains, 'skill')} gained a risky capability without disclosing it")
    return f"The job fails: {'; '.join(parts)}."


def accepted_count(report: Report) -> int:
    return sum(bool(finding.accepted) for result in report.results for finding in result.findings)

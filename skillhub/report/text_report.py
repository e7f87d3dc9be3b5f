"""The terminal report: for each skill that needs attention, a few lines that say why."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TextIO

import click

from skillhub.agent.budget import Usage
from skillhub.report.safe_text import inert
from skillhub.scan.results import LEARNED_RULE, Finding, Judgment, SkillResult, Verdict
from skillhub.scan.rules import Severity
from skillhub.skill.model import GapReason

_VERDICT_COLORS = {
    Verdict.PASS: "green",
    Verdict.REVIEW: "yellow",
    Verdict.INCOMPLETE: "magenta",
    Verdict.BLOCK: "red",
}
_SEVERITY_COLORS = {Severity.CRITICAL: "red", Severity.HIGH: "yellow"}
_CAPABILITY_TITLES = {
    "host": "contacts",
    "secret": "secrets",
    "write": "writes",
    "program": "runs",
    "package": "installs",
    "hook": "hooks",
    "permission": "allows",
}
_CONTEXT_NOTES = {
    "quoted": "quoted, or given as an example",
    "described": "only described or forbidden",
    "cleared": "cleared by the judge",
}
_OUTCOME_NOTES = {
    "raised": "which raised the verdict",
    "unchanged": "which leaves the verdict as it was",
    "cleared": "which cleared it from review",
    "unsupported": "but quoted nothing that shows it",
}
_UNSEEN_NOTES = {
    "cut": "it was cut to fit --judge-bytes",
    "redacted": "secrets were withheld",
    "unread": "some content could not be read as text",
}
_DISCARD_NOTES = {"not-found": "is not in the skill", "trivial": "is too slight to show anything"}
_TRIGGER_NOTES = {
    "load": "runs when the skill loads",
    "install": "runs on install",
    "hook": "runs by itself",
}
_MOST_FINDINGS, _MOST_GAPS, _MOST_TARGETS, _MOST_PASSES_LISTED = 5, 5, 8, 20


def write_text(
    results: Sequence[SkillResult],
    stream: TextIO,
    verbose: bool,
    color: bool,
    usage: Usage | None = None,
) -> None:
    """The worst skills come last, next to the summary, where a log's reader looks first."""
    shown: set[tuple[str, int, str]] = set()
    for result in sorted(results, key=lambda result: result.verdict.rank):
        passes = result.verdict is Verdict.PASS
        reasons = _reasons(result)
        if not verbose and reasons and reasons <= shown:
            click.echo(f"{_headline(result)}  (for the same files as above)", stream, color=color)
            for line in _judgment(result.judge, verbose):
                click.echo(line, stream, color=color)
        elif verbose or not passes or len(results) == 1 or _is_notable(result.judge):
            shown |= reasons
            lines = [_headline(result), *_details(result, verbose, len(results) == 1)]
            click.echo("\n" + "\n".join(lines), stream, color=color)
        elif len(results) <= _MOST_PASSES_LISTED:
            click.echo(_headline(result), stream, color=color)
    counts = Counter(result.verdict for result in results)
    parts = (click.style(f"{counts[v]:,} {v}", _VERDICT_COLORS[v]) for v in Verdict if counts[v])
    click.echo(
        f"\n{_counted(len(results), 'skill')} scanned: {', '.join(parts)}", stream, color=color
    )
    if usage:
        click.echo(_judge_summary(results, usage), stream, color=color)


def _is_notable(judgment: Judgment | None) -> bool:
    return bool(judgment and (judgment.outcome != "unchanged" or judgment.discarded))


def _judge_summary(results: Sequence[SkillResult], usage: Usage) -> str:
    outcomes = Counter(result.judge.outcome for result in results if result.judge)
    if not outcomes:
        return "No skill needed the judge"
    parts = ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(outcomes.items()))
    cost = "" if usage.cost is None else f", cost {usage.cost:.4f}"
    return (
        f"{_counted(outcomes.total(), 'skill')} for the judge, {inert(usage.model)}: {parts}"
        f" ({_counted(usage.calls, 'call')}, {usage.cache_hits:,} from the cache{cost})"
    )


def _reasons(result: SkillResult) -> set[tuple[str, int, str]]:
    """What decides the verdict. The skills of one plugin share some of these."""
    serious = (f for f in result.findings if f.severity.rank >= Severity.HIGH.rank)
    reasons = [(f.file, f.line, f.rule) for f in serious] + [
        (g.file, 0, g.reason) for g in result.gaps
    ]
    return {(posixpath.normpath(f"{result.path}/{file}"), line, why) for file, line, why in reasons}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _headline(result: SkillResult) -> str:
    verdict = click.style(
        f"{result.verdict.upper():<7}", _VERDICT_COLORS[result.verdict], bold=True
    )
    return f"{verdict} {click.style(inert(result.name[:80]), bold=True)}  {inert(result.path)}"


def _details(result: SkillResult, verbose: bool, alone: bool) -> Iterator[str]:
    floor = Severity.INFO if alone and result.verdict is Verdict.PASS else Severity.HIGH
    # One finding of each rule shows more than five of the first.
    firsts = {
        _kind(f): f
        for f in reversed(result.findings)
        if f.severity.rank >= floor.rank or f.context == "cleared"
    }
    chosen = [f for f in result.findings if firsts.get(_kind(f)) is f][:_MOST_FINDINGS]
    findings = result.findings if verbose else chosen
    for finding in findings:
        yield from _finding(finding)
    gaps = result.gaps if verbose else result.gaps[:_MOST_GAPS]
    for gap in gaps:
        where = f"{inert(gap.file)}: " if gap.file else ""
        title = "not judged" if gap.reason is GapReason.NOT_JUDGED else "not read"
        yield f"  {click.style(title, 'magenta')}  {where}{inert(gap.message)}"
    yield from _judgment(result.judge, verbose)
    if left_out := len(result.findings) - len(findings) + len(result.gaps) - len(gaps):
        yield click.style(f"  {left_out} more with --verbose", dim=True)
    if verbose or alone:
        yield from _capabilities(result, None if verbose else _MOST_TARGETS)


def _kind(finding: Finding) -> object:
    """Each of the judge's claims says something else."""
    return finding if finding.rule == "judge" else finding.rule


def _judgment(judgment: Judgment | None, verbose: bool) -> Iterator[str]:
    if not judgment or judgment.outcome == "failed":  # A failure is shown as a gap.
        return
    title, indent = click.style("judge   ", "cyan"), " " * 12
    yield f"  {title}  found it {judgment.opinion}, {_OUTCOME_NOTES[judgment.outcome]}"
    if judgment.unseen:
        yield f"{indent}(saw only part: {'; '.join(_UNSEEN_NOTES[u] for u in judgment.unseen)})"
    claims = judgment.discarded if verbose else judgment.discarded[:_MOST_FINDINGS]
    for claim in claims:
        why = _DISCARD_NOTES[claim.reason]
        yield f"{indent}discarded a claim whose quote {why}: {inert(claim.quote)}"
    if left_out := len(judgment.discarded) - len(claims):
        yield click.style(f"{indent}{left_out} more with --verbose", dim=True)


def _finding(finding: Finding) -> Iterator[str]:
    severity = click.style(f"{finding.severity:<8}", _SEVERITY_COLORS.get(finding.severity))
    yield f"  {severity}  {inert(finding.file)}:{finding.line}  {inert(finding.message)}"
    indent = " " * 12
    if finding.excerpt:
        yield f"{indent}{click.style('|', dim=True)} {inert(finding.excerpt)}"
    elsewhere = (s for s in finding.sources if (s.file, s.line) != (finding.file, finding.line))
    notes = [f"from {source.file}:{source.line}" for source in elsewhere][:3]
    if finding.rule == LEARNED_RULE:
        notes = []
        for source in finding.sources:
            yield indent + inert(f"- {source.file}:{source.line}  {source.detail}")
    notes += filter(
        None, (_TRIGGER_NOTES.get(finding.trigger), _CONTEXT_NOTES.get(finding.context))
    )
    if finding.hidden_by:
        notes.append(f"hidden by {', then '.join(finding.hidden_by)}")
    if notes:
        yield f"{indent}({inert('; '.join(dict.fromkeys(notes)))})"
    yield indent + click.style(inert(f"{finding.advice} [{finding.rule}]".strip()), dim=True)


def _capabilities(result: SkillResult, most: int | None) -> Iterator[str]:
    ordered = sorted(result.capabilities, key=lambda c: list(_CAPABILITY_TITLES).index(c.kind))
    for kind, group in groupby(ordered, key=lambda capability: capability.kind):
        risky = kind in ("host", "secret")
        names = [c.target + (" (undisclosed)" if risky and not c.disclosed else "") for c in group]
        rest = f" and {len(names) - most} more" if most and len(names) > most else ""
        title = click.style(f"{_CAPABILITY_TITLES[kind]:<8}", "cyan")
        yield f"  {title}  {inert(', '.join(names[:most]))}{rest}"

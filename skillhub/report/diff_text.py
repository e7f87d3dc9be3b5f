"""The terminal form of `skillhub diff`: for each skill, what it gains and loses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TextIO

import click

from skillhub.registry.updates.versions import Change, Difference
from skillhub.report.safe_text import inert
from skillhub.scan.results import Capability
from skillhub.scan.rules import Severity

_MOST_LINES = 12


def write_diff_text(difference: Difference, stream: TextIO, verbose: bool, color: bool) -> None:
    """The skills that fail come last, next to the summary."""
    lines = [f"{'removed':<8} {inert(path)}" for path in difference.removed]
    for change in sorted(difference.changes, key=lambda change: change.fails):
        details = list(_details(change, verbose))
        lines += ["", _headline(change), *details] if details else [_headline(change)]
    lines += ["", _summary(difference)]
    click.echo("\n".join(lines).lstrip("\n"), stream, color=color)


def _headline(change: Change) -> str:
    result, update = change.result, change.update
    words = [f"{update.status:<8} {click.style(inert(result.name[:80]), bold=True)}"]
    if update.status == "renamed":
        words.append(inert(f"{update.old_path} -> {result.path}"))
    elif result.path != ".":
        words.append(inert(result.path))
    was = f"{update.old_verdict} -> " if update.old_verdict not in (None, result.verdict) else ""
    return "  ".join([*words, f"({was}{result.verdict})"])


def _details(change: Change, verbose: bool) -> Iterator[str]:
    update = change.update
    floor = Severity.INFO if verbose else Severity.HIGH
    findings = [f for f in change.new_findings if f.severity.rank >= floor.rank]
    groups = [
        [
            click.style(_capability("+", gain) + "  UNDISCLOSED", "red", bold=True)
            for gain in update.undisclosed
        ],
        [_capability("+", gain) for gain in update.gained if gain not in update.undisclosed],
        [click.style(_capability("-", loss), dim=True) for loss in update.lost],
        [
            f"  ! {f.severity:<10}  {inert(f'{f.file}:{f.line}  {f.message} [{f.rule}]')}"
            for f in findings
        ],
        [
            f"  ? {'not read':<10}  {inert(f'{gap.file}: {gap.message}'.removeprefix(': '))}"
            for gap in change.result.gaps
        ],
    ]
    left_out = len(change.new_findings) - len(findings)
    for group in groups:
        shown = group if verbose else group[:_MOST_LINES]
        left_out += len(group) - len(shown)
        yield from shown
    if left_out:
        yield click.style(f"  {left_out} more with --verbose", dim=True)


def _capability(sign: str, capability: Capability) -> str:
    places = capability.evidence[:1] if sign == "+" else ()
    where = "".join(f"  ({place.file}:{place.line})" for place in places)
    return f"  {sign} {capability.kind:<10}  {inert(capability.target + where)}"


def _summary(difference: Difference) -> str:
    counts: Counter[str] = Counter(change.update.status for change in difference.changes)
    counts["removed"] = len(difference.removed)
    if not counts.total():
        return "No skill differs"
    parts = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()) if count)
    failing = sum(change.fails for change in difference.changes)
    outcome = f"; {failing:,} {'needs' if failing == 1 else 'need'} a look" if failing else ""
    return f"Skills: {parts}{outcome}"

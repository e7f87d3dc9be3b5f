"""How a model did on a task set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from skillhub.report.safe_text import inert, inert_json
from skillhub.report.search_report import wrapped
from skillhub.report.terminal import print_lines
from skillhub.report.wording import counted

if TYPE_CHECKING:
    from skillhub.synth.rollouts.run import Outcome

_PARTS = ("selects", "follows", "combines", "checks")
_MOST_ERRORS = 5


def write_outcome(outcome: Outcome, report_format: str) -> None:
    if report_format == "json":
        click.echo(inert_json(outcome.figures))
    else:
        print_lines([*_lines(outcome.figures), "", f"Written to {inert(str(outcome.place))}"])


def _lines(figures: dict[str, Any]) -> Iterator[str]:
    passed = f"passed {figures['passed']:,} of {counted(figures['attempts'], 'attempt')}"
    yield click.style(f"{inert(figures['model'])} {passed}", bold=True)
    rows = [["skill", "pass", f"pass^{figures['k']}", *_PARTS, "tokens", "cost"]]
    for name, each in figures["conditions"].items():
        shares = [each["pass_rate"], each["pass_k"], *map(each["rubric"].get, _PARTS)]
        spent = f"{each['input_tokens'] + each['output_tokens']:,}"
        cost = "-" if each["cost"] is None else f"{each['cost']:.4g}"
        rows.append([name, *("-" if s is None else f"{s:.0%}" for s in shares), spent, cost])
    for name, *cells in rows if rows[1:] else ():
        yield f"  {name:<8}" + "".join(f"{cell:>9}" for cell in cells)
    if gain := figures["dependence"]:
        interval = f"95% interval {100 * gain['low']:+.0f} to {100 * gain['high']:+.0f}"
        tasks = counted(gain["tasks"], "task")
        points = f"{100 * gain['gain']:+.0f} points"
        yield f"The skill changes the pass rate by {points} ({interval}, {tasks})"
    if hardened := figures.get("hardened"):
        yield f"Added {counted(len(hardened), 'harder task')}"
    if left := figures["planned"] - figures["attempts"]:
        yield f"Not graded: {counted(left, 'attempt')}. Run the command again to go on."
    for problem, count in list(figures["errors"].items())[:_MOST_ERRORS]:
        yield from wrapped(f"{count:,} by {problem}", 2, most_lines=3)
    if figures["stopped"]:
        yield from wrapped(f"It stopped because {figures['stopped']}", 2)

"""Colors, for a terminal that wants them."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

import click

VERDICT_COLORS = {"pass": "green", "review": "yellow", "incomplete": "magenta", "block": "red"}


def styled_verdict(verdict: str | None) -> str:
    return click.style(verdict or "unscanned", VERDICT_COLORS.get(verdict or ""))


def print_lines(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines), color=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))

"""What `skillhub doctor` prints."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TextIO

import click

from skillhub import __version__
from skillhub.doctor.model import Check, Status
from skillhub.report.safe_text import inert

_SCHEMA_VERSION = 1
_COLORS = {Status.OK: "green", Status.MISSING: "yellow", Status.FAILED: "red"}
_STATUS_WIDTH = max(map(len, Status))


def is_ready(checks: Sequence[Check]) -> bool:
    return all(check.status is not Status.FAILED for check in checks)


def write_doctor_text(checks: Sequence[Check], stream: TextIO) -> None:
    width = max(len(check.name) for check in checks)
    for check in checks:
        status = click.style(f"{check.status:<{_STATUS_WIDTH}}", fg=_COLORS[check.status])
        click.echo(f"{status}  {check.name:<{width}}  {inert(check.detail)}", stream)
        if check.remedy:
            click.echo(" " * (_STATUS_WIDTH + width + 4) + inert(check.remedy), stream)
    outcome = "works here" if is_ready(checks) else "does not work here. A scan without it does"
    click.echo(f"\nskillhub scan --sandbox {outcome}.", stream)


def write_doctor_json(checks: Sequence[Check], stream: TextIO) -> None:
    document = {
        "schema_version": _SCHEMA_VERSION,
        "tool": {"name": "skillhub", "version": __version__},
        "ready": is_ready(checks),
        "checks": [asdict(check) for check in checks],
    }
    print(json.dumps(document, indent=2), file=stream)

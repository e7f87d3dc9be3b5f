"""The formats of a scan's report. Each is imported only when it is asked for."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from skillhub.registry.report import Report

FORMATS = ("text", "json")


def write_report(name: str, report: Report, stream: TextIO, verbose: bool = False) -> None:
    from skillhub.report.json_report import write_json
    from skillhub.report.text_report import write_text

    if name == "json":
        write_json(report.results, stream, report.usage)
    else:
        color = stream.isatty() and not os.environ.get("NO_COLOR")
        write_text(report.results, stream, verbose, color, report.usage)

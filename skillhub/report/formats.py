"""The formats of a scan's report. Each is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from skillhub.registry.report import Report

FORMATS = ("text", "json", "jsonl", "sarif", "markdown", "html", "junit", "github")
# These are short unless asked. The others always hold everything.
_SUMMARIES = ("text", "markdown", "github")


def write_report(name: str, report: Report, stream: TextIO, verbose: bool = False) -> None:
    from skillhub.report.redacted import redacted

    module = import_module(f"{__package__}.{'json' if name == 'jsonl' else name}_report")
    options = {"verbose": verbose} if name in _SUMMARIES else {}
    getattr(module, f"write_{name}")(redacted(report), stream, **options)

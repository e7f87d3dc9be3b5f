"""The hits of `skillhub search`, for a terminal or as JSON."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import click

from skillhub.catalog.search import Hit
from skillhub.report.safe_text import inert, inert_json
from skillhub.report.terminal import print_lines, styled_verdict

SCHEMA_VERSION = 1
_WIDEST, _LONGEST_NAME = 100, 80


def write_hits(hits: Sequence[Hit], report_format: str) -> None:
    if report_format == "json":
        click.echo(inert_json({"schema_version": SCHEMA_VERSION, "results": [*map(asdict, hits)]}))
    elif hits:
        print_lines(["\n\n".join("\n".join(_lines(hit)) for hit in hits)])
    else:
        click.echo("No skill matches")


def wrapped(text: str, indent: int, most_lines: int | None = None) -> list[str]:
    """Each line is made inert by itself, since a log obeys what a line starts with."""
    width = max(40, min(_WIDEST, shutil.get_terminal_size().columns)) - indent
    lines = textwrap.wrap(text, width, max_lines=most_lines, placeholder=" ...")
    return [" " * indent + inert(line) for line in lines]


def _lines(hit: Hit) -> Iterator[str]:
    label = inert(f"{hit.publisher[:_LONGEST_NAME]}/{hit.name[:_LONGEST_NAME]}")
    notes = [
        f"id {hit.id}",
        hit.trust if hit.trust not in ("scanned", "unscanned") else "",
        "vanished" if hit.vanished else "",
        hit.category,
        {"none": "no license", "unknown": "unknown license"}.get(hit.license, hit.license),
        "" if hit.quality is None else f"quality {hit.quality}",
        "offline" if hit.offline else "",
        f"{hit.copies:,} {'copy' if hit.copies == 1 else 'copies'}" if hit.copies else "",
    ]
    yield f"{click.style(label, bold=True)}  {styled_verdict(hit.verdict)}"
    yield from wrapped(hit.description, 2, most_lines=2)
    yield "  " + click.style(inert(" · ".join(filter(None, notes))), dim=True)
    if hit.demoted:
        yield "  " + click.style(inert(f"ranked lower: {hit.demoted}"), "yellow")

"""skillhub scan"""

from __future__ import annotations

import os
from pathlib import Path

import click

from skillhub.cli.options import (
    check_writable,
    progress_on_stderr,
    report_stream,
    rules_option,
    warn,
)


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option(
    "--format",
    "report_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="The report's format.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the report to this file instead of stdout.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["review", "incomplete", "block", "never"]),
    default="incomplete",
    show_default=True,
    help="Exit with 1 at this verdict or a worse one.",
)
@rules_option
@click.option("--semgrep", is_flag=True, help="Also run semgrep, offline. Needs the semgrep extra.")
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Worker processes.  [default: all cores]",
)
@click.option(
    "--no-cache",
    is_flag=True,
    expose_value=False,
    help="Analyze every skill afresh, as this version always does.",
)
@click.option("--verbose", "-v", is_flag=True, help="Show every skill, finding and capability.")
def scan(
    targets: tuple[str, ...],
    report_format: str,
    output: Path | None,
    fail_on: str,
    rule_folders: tuple[Path, ...],
    semgrep: bool,
    jobs: int | None,
    verbose: bool,
) -> None:
    """Analyze skills without running them.

    TARGET is a skill's folder, its SKILL.md, a tree of many skills, an archive (.zip, .skill,
    .tar.gz) or a git URL.

    \b
    Verdicts:    pass < review < incomplete < block
    Exit codes:  0  nothing at or above --fail-on
                 1  something is
                 2  the scan could not be done, or a TARGET holds no skill
    """
    from skillhub.report.json_report import write_json
    from skillhub.report.text_report import write_text
    from skillhub.scan.batch import Options, scan_targets
    from skillhub.scan.results import Verdict
    from skillhub.workers.pool import available_cores

    options = Options(rule_folders, jobs=jobs or available_cores(), semgrep=semgrep)
    check_writable(output)
    with progress_on_stderr() as progress:
        results = scan_targets(targets, options, progress, warn)
    with report_stream(output) as stream:
        if report_format == "json":
            write_json(results, stream)
        else:
            write_text(results, stream, verbose, stream.isatty() and not os.environ.get("NO_COLOR"))
    if fail_on != "never" and any(r.verdict.rank >= Verdict(fail_on).rank for r in results):
        raise click.exceptions.Exit(1)

"""skillhub lint"""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

import click

from skillhub.cli.options import FAIL_ON, jobs_option, progress_on_stderr
from skillhub.cli.report_options import plan_outputs, report_options, write_reports


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@report_options
@click.option(
    "--fail-on",
    type=FAIL_ON,
    default="review",
    show_default=True,
    help="Exit with 1 at this verdict or a worse one.",
)
@jobs_option
def lint(
    targets: tuple[str, ...],
    report_format: str,
    output: Path | None,
    reports: tuple[str, ...],
    verbose: bool,
    fail_on: str,
    jobs: int | None,
) -> None:
    """Find where a skill's text and scripts disagree, and where a script is broken.

    Nothing is run. TARGET and the reports are as for scan, and a skill with a fault gets `review`.
    """
    from skillhub.evolve.lint.run import lint_targets
    from skillhub.scan.results import Verdict
    from skillhub.workers.pool import available_cores

    outputs = plan_outputs(report_format, output, reports)
    limit = None if fail_on == "never" else Verdict(fail_on)
    with ExitStack() as cleanup:
        with progress_on_stderr("Linted") as progress:
            report = lint_targets(targets, jobs or available_cores(), limit, cleanup, progress)
        write_reports(report, outputs, verbose)
    if report.failed:
        raise click.exceptions.Exit(1)

"""skillhub deps"""

from __future__ import annotations

from pathlib import Path

import click

from skillhub.cli.options import (
    FAIL_ON,
    check_writable,
    format_option,
    jobs_option,
    output_option,
    progress_on_stderr,
    report_stream,
)


@click.command()
@click.argument(
    "targets", nargs=-1, required=True, metavar="TARGET...", type=click.Path(readable=False)
)
@format_option("text", "json", "cyclonedx")
@output_option
@click.option(
    "--osv",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Check against this copy of OSV: a zip file, or a folder of zip files or records.",
)
@click.option("--osv-api", is_flag=True, help="Check against OSV's API, which is sent the names.")
@click.option(
    "--fail-on",
    type=FAIL_ON,
    default="incomplete",
    show_default=True,
    help="Exit with 1 at this verdict or a worse one.",
)
@jobs_option
@click.option("--verbose", "-v", is_flag=True, help="Also list each package of a lock file.")
def deps(
    targets: tuple[str, ...],
    report_format: str,
    output: Path | None,
    osv: Path | None,
    osv_api: bool,
    fail_on: str,
    jobs: int | None,
    verbose: bool,
) -> None:
    """List the packages that skills install, and check them against OSV.

    TARGET is as for `skillhub scan`. Nothing is installed or run.

    \b
    Verdicts:    review      a pinned version has a serious vulnerability
                 incomplete  something could not be read or looked up
                 block       a package is known to be malicious
    """
    from skillhub.registry.dependencies.inventory import take_inventory
    from skillhub.registry.osv import open_osv
    from skillhub.report.bom_cyclonedx import write_cyclonedx
    from skillhub.report.bom_listing import write_listing_json, write_listing_text
    from skillhub.scan.batch import Options
    from skillhub.scan.results import Verdict
    from skillhub.workers.pool import available_cores

    check_writable(output)
    source = open_osv(osv, osv_api)
    with progress_on_stderr() as progress:
        inventory = take_inventory(
            targets, Options(jobs=jobs or available_cores()), source, progress
        )
    with report_stream(output) as stream:
        if report_format == "text":
            write_listing_text(inventory, stream, verbose)
        else:
            (write_listing_json if report_format == "json" else write_cyclonedx)(inventory, stream)
    ranks = (result.verdict.rank for result, _ in inventory.entries)
    if fail_on != "never" and max(ranks) >= Verdict(fail_on).rank:
        raise click.exceptions.Exit(1)

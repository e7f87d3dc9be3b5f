"""skillhub rescan"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from skillhub.catalog.resolve import SYNTAX
from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import (
    format_option,
    jobs_option,
    rules_option,
    staged_progress,
    warn,
    weights_option,
)
from skillhub.cli.sandbox_options import sandbox_from, sandbox_options


@click.command(epilog=SYNTAX)
@click.argument("skills", nargs=-1, metavar="[SKILL]...")
@catalog_option
@format_option("text", "json")
@rules_option
@weights_option
@sandbox_options
@jobs_option
def rescan(
    skills: tuple[str, ...],
    catalog_path: Path,
    report_format: str,
    rule_folders: tuple[Path, ...],
    weights: Path | None,
    jobs: int | None,
    **sandbox_flags: Any,
) -> None:
    """Scan the catalog's skills under today's rules, and list whose verdict moved.

    It reads the stored files, so it needs no source. With no SKILL, it takes all that other rules
    scanned.
    """
    from skillhub.catalog.rescan import rescan as run
    from skillhub.catalog.store import open_for_writing
    from skillhub.report.catalog_report import write_rescan
    from skillhub.scan.batch import Options
    from skillhub.workers.pool import available_cores

    options = Options(rule_folders, jobs=jobs or available_cores(), weights=weights)
    sandbox = sandbox_from(None, **sandbox_flags)
    with open_for_writing(catalog_path) as catalog:
        rescanned = run(catalog, skills, options, sandbox, staged_progress(), warn)
    write_rescan(rescanned, report_format)

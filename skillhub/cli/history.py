"""skillhub history"""

from __future__ import annotations

from pathlib import Path

import click

from skillhub.catalog.resolve import SYNTAX
from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import format_option


@click.command(epilog=SYNTAX)
@click.argument("skill")
@catalog_option
@format_option("text", "json")
def history(skill: str, catalog_path: Path, report_format: str) -> None:
    """List a skill's versions, and each candidate with the gate's reasons."""
    from skillhub.catalog.resolve import resolve
    from skillhub.catalog.store import open_catalog
    from skillhub.evolve.library import history_of
    from skillhub.report.evolve_report import write_history

    with open_catalog(catalog_path) as catalog:
        write_history(history_of(catalog, resolve(catalog, skill).skill_id), report_format)

"""skillhub show"""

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
@click.option("--text", "with_text", is_flag=True, help="Also print SKILL.md, without its secrets.")
@click.option("--verbose", "-v", is_flag=True, help="Show every claim with its evidence.")
def show(
    skill: str, catalog_path: Path, report_format: str, with_text: bool, verbose: bool
) -> None:
    """Print what the catalog knows about one skill."""
    from skillhub.catalog.dossier import dossier_of
    from skillhub.catalog.resolve import resolve
    from skillhub.catalog.store import open_catalog
    from skillhub.report.dossier_report import write_dossier

    with open_catalog(catalog_path) as catalog:
        dossier = dossier_of(catalog, resolve(catalog, skill), with_text)
    write_dossier(dossier, report_format, verbose)

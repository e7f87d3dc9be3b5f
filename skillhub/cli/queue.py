"""skillhub queue"""

from __future__ import annotations

from pathlib import Path

import click

from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import format_option


@click.command()
@catalog_option
@format_option("text", "json")
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(min=0),
    default=20,
    metavar="N",
    show_default=True,
    help="The most skills to list. 0 lists all.",
)
def queue(catalog_path: Path, report_format: str, limit: int) -> None:
    """List the skills that wait for a curator, the worst first."""
    from skillhub.catalog.decisions import pending_reviews
    from skillhub.catalog.store import open_catalog
    from skillhub.report.catalog_report import write_queue

    with open_catalog(catalog_path) as catalog:
        total = catalog.value("SELECT count(*) FROM skills WHERE pending")
        write_queue(pending_reviews(catalog, limit), total, report_format)

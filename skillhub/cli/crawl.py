"""skillhub crawl"""

from __future__ import annotations

from pathlib import Path

import click

from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import (
    format_option,
    jobs_option,
    rules_option,
    staged_progress,
    warn,
    weights_option,
)
from skillhub.crawl.sources import SYNTAX
from skillhub.errors import SkillhubError


@click.command(epilog=f"\b\nSOURCE is one of:\n{SYNTAX}")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@catalog_option
@format_option("text", "json")
@rules_option
@weights_option
@jobs_option
def crawl(
    sources: tuple[str, ...],
    catalog_path: Path,
    report_format: str,
    rule_folders: tuple[Path, ...],
    weights: Path | None,
    jobs: int | None,
) -> None:
    """Add the skills of each SOURCE to the catalog, and scan them. Nothing of them is run.

    With no SOURCE, the catalog's own are crawled again. Only what has changed is read, and a
    crawl that was stopped goes on where it was.

    \b
    Exit codes:  0  every source was read
                 1  a part could not be read; the rest is stored
                 2  no source gave a skill, or the catalog cannot be written
    """
    from skillhub.catalog import crawling
    from skillhub.catalog.store import open_for_writing
    from skillhub.crawl.settings import Settings
    from skillhub.report.catalog_report import write_crawl
    from skillhub.scan.batch import Options
    from skillhub.scan.cache import default_folder
    from skillhub.workers.pool import available_cores

    options = Options(rule_folders, jobs=jobs or available_cores(), weights=weights)
    settings = Settings(own_files=(catalog_path,), cache=default_folder(), notify=warn)
    with open_for_writing(catalog_path, create=bool(sources)) as catalog:
        specs = sources or crawling.known_sources(catalog)
        crawled = crawling.crawl(catalog, specs, settings, options, staged_progress(), warn)
        write_crawl(crawled, catalog, report_format)
    if not any(source.events for source in crawled.sources):
        raise SkillhubError("no skill was found")
    if any(source.status != "complete" for source in crawled.sources):
        raise click.exceptions.Exit(1)

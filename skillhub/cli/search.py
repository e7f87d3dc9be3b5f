"""skillhub search"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from skillhub.catalog.profile.model import Verifiable
from skillhub.catalog.trust import Trust
from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import Command, format_option, warn


def _filter(flag: str, name: str, about: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(flag, name, multiple=True, help=f"{about} May be repeated.", **settings)


def _known_categories(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> Any:
    if names:
        from skillhub.catalog.profile.category import categories

        return tuple(map(click.Choice(list(categories())), names))
    return names


@click.command()
@click.argument("query", nargs=-1, required=True)
@catalog_option
@format_option("text", "json")
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    show_default=True,
    help="The most skills to list.",
)
@_filter(
    "--category", "categories", "Only this category.", metavar="NAME", callback=_known_categories
)
@_filter(
    "--verdict",
    "verdicts",
    "Only this verdict.",
    type=click.Choice(["pass", "review", "incomplete", "block"]),
)
@_filter("--trust", "trust", "Only this tier.", type=click.Choice([tier.value for tier in Trust]))
@_filter("--license", "licenses", "Only this license, by its SPDX id.", metavar="ID")
@_filter("--publisher", "publishers", "Only this publisher.", metavar="NAME")
@_filter(
    "--verifiable",
    "verifiable",
    "Only this estimate.",
    type=click.Choice([estimate.value for estimate in Verifiable]),
)
@_filter("--needs", "needs", "Only skills that need it: python, pypi:numpy.", metavar="NEED")
@_filter("--without", "without", "No skills that need it: credential, docker.", metavar="NEED")
@click.option("--offline", is_flag=True, help="Only skills that need no network.")
@click.option("--installable", "servable", is_flag=True, help="Only skills that may be installed.")
@click.option("--all", "everything", is_flag=True, help="Also blocked, quarantined and vanished.")
@click.option("--no-embeddings", is_flag=True, help="Search by words alone, which starts faster.")
def search(
    query: tuple[str, ...],
    catalog_path: Path,
    report_format: str,
    limit: int,
    no_embeddings: bool,
    **filters: Any,
) -> None:
    """Find the skills for a task, described in plain words.

    A QUERY of - is read from stdin. Finding nothing is no error.
    """
    from skillhub.catalog.search import Filters
    from skillhub.catalog.search import search as find
    from skillhub.catalog.store import open_catalog
    from skillhub.report.search_report import write_hits

    is_piped = query == ("-",)
    text = click.get_text_stream("stdin", errors="replace").read() if is_piped else " ".join(query)
    with open_catalog(catalog_path) as catalog:
        wanted = Filters(**filters)
        hits = find(catalog, text, wanted, limit, embeddings=not no_embeddings, warn=warn)
    write_hits(hits, report_format)

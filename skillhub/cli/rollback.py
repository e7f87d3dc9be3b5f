"""skillhub rollback"""

from __future__ import annotations

from pathlib import Path

import click

from skillhub.catalog.resolve import SYNTAX
from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import warn
from skillhub.report.safe_text import inert


@click.command(epilog=SYNTAX)
@click.argument("skill")
@catalog_option
def rollback(skill: str, catalog_path: Path) -> None:
    """Make an earlier version of a skill its current one, byte for byte.

    A digest picks that version. Otherwise it is the one before the current one.
    """
    from skillhub.catalog.resolve import resolve
    from skillhub.catalog.scanning import finish
    from skillhub.catalog.store import open_for_writing
    from skillhub.evolve.library import roll_back

    with open_for_writing(catalog_path) as catalog:
        found = resolve(catalog, skill)
        click.echo(inert(f"{found.label} is at {roll_back(catalog, found)[:19]} again"))
        finish(catalog, lambda *_: None, warn)

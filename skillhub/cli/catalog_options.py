"""What the commands that use a catalog share."""

from __future__ import annotations

from pathlib import Path

import click

catalog_option = click.option(
    "--catalog",
    "catalog_path",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    envvar="SKILLHUB_CATALOG",
    default="catalog.db",
    help="The catalog.  [default: $SKILLHUB_CATALOG, or catalog.db]",
)

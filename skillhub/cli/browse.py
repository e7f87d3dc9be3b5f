"""skillhub browse"""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path

import click

from skillhub.cli.catalog_options import catalog_option
from skillhub.errors import SkillhubError
from skillhub.report.safe_text import inert
from skillhub.resources import install_command


@click.command()
@catalog_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8001,
    show_default=True,
    metavar="N",
    help="The port on 127.0.0.1. 0 picks a free one.",
)
def browse(catalog_path: Path, port: int) -> None:
    """Search and read a catalog in a browser, with Datasette.

    It only reads, listens only on loopback, and works while a crawl writes.
    """
    if not find_spec("datasette"):
        raise SkillhubError(f"browsing needs Datasette: {install_command('browse')}")
    from skillhub.web.server import serve

    def announce(url: str) -> None:
        click.echo(inert(f"Browse {catalog_path} at {url} (Ctrl-C stops it)"), err=True)

    serve(catalog_path, port, announce)

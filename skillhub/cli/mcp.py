"""skillhub mcp"""

from __future__ import annotations

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import click

from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.options import warn
from skillhub.errors import SkillhubError
from skillhub.resources import install_command


@click.command()
@catalog_option
def mcp(catalog_path: Path) -> None:
    """Let an agent search and read the skills that passed, as an MCP server on stdio."""
    if not (find_spec("mcp") and find_spec("mcp.server.fastmcp")):
        raise SkillhubError(f"skillhub mcp needs the mcp extra: {install_command('mcp')}")
    from skillhub.catalog.mcp.library import Library
    from skillhub.catalog.mcp.server import server_for

    with closing(Library(catalog_path, warn)) as library:
        server_for(library).run("stdio")

"""What the commands that make or use a task set share."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

import click
from click.core import ParameterSource

from skillhub.agent.tools import Tools


def _tools(_: click.Context, __: click.Parameter, text: str | None) -> Tools:
    names = dict(part.strip().partition("=")[::2] for part in text.split(",")) if text else {}
    known = {field.name for field in fields(Tools)} - {"fetch"}
    if not (names.keys() <= known and all(names.values())):
        raise click.BadParameter("write it as shell=NAME,read=NAME,write=NAME")
    return Tools(**names, fetch="")


tools_option = click.option(
    "--tools",
    callback=_tools,
    metavar="NAMES",
    help="Your harness's tool names.  [default: shell=bash,read=read_file,write=write_file]",
)


def catalog_to_record_in(path: Path) -> Path | None:
    """The default is used only if it exists."""
    source = click.get_current_context().get_parameter_source("catalog_path")
    return path if source is not ParameterSource.DEFAULT or path.exists() else None

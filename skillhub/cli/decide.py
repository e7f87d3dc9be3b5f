"""skillhub decide"""

from __future__ import annotations

import getpass
from pathlib import Path

import click

from skillhub.catalog.resolve import SYNTAX
from skillhub.cli.catalog_options import catalog_option


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


@click.command(epilog=SYNTAX)
@click.argument("skill")
@click.argument("decision", type=click.Choice(["approve", "quarantine"]))
@click.option("--reason", required=True, metavar="TEXT", help="Why, for whoever reads it later.")
@click.option("--curator", metavar="NAME", help="Who decides.  [default: your login name]")
@catalog_option
def decide(skill: str, decision: str, reason: str, curator: str | None, catalog_path: Path) -> None:
    """Approve a skill that waits for review, or quarantine any skill.

    An approval covers this version, and only what stands against it now. Every decision is kept.
    """
    from skillhub.catalog import decisions
    from skillhub.catalog.resolve import resolve
    from skillhub.catalog.store import open_for_writing
    from skillhub.report.catalog_report import write_decision

    with open_for_writing(catalog_path, alone=False) as catalog:
        found = resolve(catalog, skill)
        write_decision(decisions.decide(catalog, found, decision, reason, curator or login_name()))

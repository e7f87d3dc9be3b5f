"""skillhub decide"""

from __future__ import annotations

import getpass
from pathlib import Path
from typing import Any

import click

from skillhub.catalog.resolve import SYNTAX
from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.sandbox_options import backend_options, sandbox_when_needed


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
@click.option(
    "--candidate",
    type=int,
    metavar="ID",
    help="Decide on this candidate of the skill instead: let it in, or turn it down.",
)
@catalog_option
@backend_options
def decide(
    skill: str,
    decision: str,
    reason: str,
    curator: str | None,
    candidate: int | None,
    catalog_path: Path,
    **given: Any,
) -> None:
    """Approve a skill that waits for review, or quarantine any skill.

    An approval covers this version, and only what stands against it now. Every decision is kept.
    """
    from skillhub.catalog import decisions
    from skillhub.catalog.resolve import resolve
    from skillhub.catalog.store import open_for_writing
    from skillhub.report.catalog_report import write_decision

    curator = curator or login_name()
    with open_for_writing(catalog_path, alone=candidate is not None) as catalog:
        found = resolve(catalog, skill)
        if candidate is None:
            write_decision(decisions.decide(catalog, found, decision, reason, curator))
            return
        from skillhub.evolve.gate.judge import Evidence
        from skillhub.evolve.library import overrule
        from skillhub.report.evolve_report import write_ruling

        evidence = Evidence(sandbox_when_needed(given), approval=reason)
        ruling = overrule(catalog, found, candidate, decision == "approve", evidence, curator)
    write_ruling(ruling, "text")
    if decision == "approve" and ruling.decision != "accept":
        raise click.exceptions.Exit(1)

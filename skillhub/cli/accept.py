"""skillhub accept"""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import click

from skillhub.cli.options import progress_on_stderr, warn
from skillhub.cli.request_options import request_from, request_options


@click.command()
@click.argument("targets", nargs=-1, metavar="TARGET...", type=click.Path(readable=False))
@click.option("--reason", required=True, help="Why the findings are no threat.")
@click.option(
    "--expires",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The last day on which they are accepted.",
)
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="ID",
    help="Accept only this rule's findings, or with `gap` the gaps. May be repeated.",
)
@click.option("--publisher", metavar="NAME", help="Apply this publisher's trust tier.")
@request_options
def accept(
    targets: tuple[str, ...],
    reason: str,
    expires: datetime | None,
    rules: tuple[str, ...],
    publisher: str | None,
    **flags: Any,
) -> None:
    """Print the policy entries that accept a skill's findings and gaps.

    Read them, then add them to the policy:

    \b
    skillhub accept skills/deploy --reason "Our own installer" >> skillhub.toml
    """
    from skillhub.registry.recording import new_acceptances

    if not reason.strip():
        raise click.BadParameter("it is empty", param_hint="'--reason'")
    last_day = expires.date() if expires else None
    if last_day and last_day < datetime.now(UTC).date():
        raise click.BadParameter(f"{last_day} is in the past", param_hint="'--expires'")
    request = replace(request_from(targets, **flags), publisher=publisher)
    with progress_on_stderr() as progress:
        tables = new_acceptances(request, rules, reason, last_day, progress, warn)
    # TOML is UTF-8 in any locale.
    click.echo("\n".join(tables).encode())
    for table in tables:
        click.echo(f"Accepts: {table.splitlines()[1].removeprefix('# ')}", err=True)

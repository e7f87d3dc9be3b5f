"""skillhub baseline"""

from __future__ import annotations

import os
from typing import Any

import click

from skillhub.cli.options import progress_on_stderr, report_stream, warn
from skillhub.cli.request_options import request_from, request_options
from skillhub.report.safe_text import inert


@click.command()
@click.argument("targets", nargs=-1, metavar="TARGET...", type=click.Path(readable=False))
@click.option("--prune", is_flag=True, help="Only drop the entries that no longer fit. Add none.")
@request_options
def baseline(targets: tuple[str, ...], prune: bool, **flags: Any) -> None:
    """Record today's findings and gaps, so that only new ones fail a scan.

    This writes skillhub-baseline.json at the root of the repository, where `skillhub scan` finds
    it. Entries for skills outside the TARGETs are kept.
    """
    from skillhub.registry.baseline import baseline_text
    from skillhub.registry.recording import new_baseline

    with progress_on_stderr() as progress:
        new = new_baseline(request_from(targets, **flags), prune, progress, warn)
    with report_stream(new.path) as stream:
        stream.write(baseline_text(new.entries))
    for path in new.blocked:
        warn(f"the baseline excuses a `block`. Read this skill before you commit it: {path}")
    for result in new.left:
        cause = result.gaps[0].message if result.gaps else "an acceptance has expired"
        warn(f"{result.path} stays `{result.verdict}`, which no baseline can excuse: {cause}")
    skills = len({entry.skill for entry in new.entries})
    click.echo(
        f"Wrote {inert(os.path.relpath(new.path))}. Entries: {len(new.entries):,}"
        f" ({len(new.entries - new.before):,} added, {len(new.before - new.entries):,} removed)."
        f" Skills: {skills:,}.",
        err=True,
    )

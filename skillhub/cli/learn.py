"""skillhub learn"""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.gate_options import evidence_from, gate_options
from skillhub.cli.options import warn
from skillhub.cli.synth_options import catalog_to_record_in


@click.command()
@click.argument("logs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--skills",
    "folders",
    multiple=True,
    metavar="DIR",
    help="Where the skills are, if not in the catalog. May be repeated.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each proposal here.",
)
@catalog_option
@gate_options
def learn(
    logs: tuple[Path, ...],
    folders: tuple[str, ...],
    out: Path | None,
    catalog_path: Path,
    report_format: str,
    **given: Any,
) -> None:
    """Read agents' logs: what each skill did for them, and what they keep finding out.

    LOGS are files or folders from Claude Code, Codex, ATIF or `skillhub rollout`.
    """
    from skillhub.catalog.store import open_for_writing
    from skillhub.evolve.learn.run import learn as run
    from skillhub.report.evolve_report import write_learned

    with ExitStack() as cleanup:
        path = catalog_to_record_in(catalog_path)
        catalog = cleanup.enter_context(open_for_writing(path)) if path else None
        write_learned(run(logs, folders, catalog, out, evidence_from(given), warn), report_format)

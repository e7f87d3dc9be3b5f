"""skillhub verify"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from skillhub.cli.lock import current_state, lock_options, lock_path
from skillhub.cli.options import format_option


@click.command()
@lock_options
@format_option("text", "json")
def verify(tree: Path, lock_file: Path | None, report_format: str, **scanning: Any) -> None:
    """Check that the skills in TREE are the ones that `skillhub lock` recorded.

    \b
    Exit codes:  0  the files are as locked
                 1  a skill was added, removed or changed, or cannot be read
                 2  the check could not be done
    """
    from skillhub.registry.lock.drift import differences
    from skillhub.registry.lock.file import read_lock
    from skillhub.report.lock_report import write_drift_json, write_drift_text

    path = lock_path(tree, lock_file)
    locked = read_lock(path)
    found = differences(locked, current_state(tree, path, **scanning))
    if report_format == "json":
        write_drift_json(found, sys.stdout)
    else:
        write_drift_text(found, locked, str(path), sys.stdout)
    if any(difference.is_drift for difference in found):
        raise click.exceptions.Exit(1)

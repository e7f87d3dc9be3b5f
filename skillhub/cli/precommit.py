"""skillhub precommit"""

from __future__ import annotations

import os
from contextlib import chdir

import click

from skillhub.cli.options import fail_on_option
from skillhub.cli.scan import scan


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False))
@fail_on_option
def precommit(files: tuple[str, ...], fail_on: str | None) -> None:
    """Scan the skills that a commit touches.

    Scans, whole, each skill that holds a FILE or a staged deletion, and does nothing if there is
    none. FILE defaults to the staged files. The exit codes are those of scan.
    """
    from skillhub.registry.staged import as_staged, touched_by

    # When pre-commit passes no file, its `files` and `exclude` settings have left none.
    touched = touched_by(files if files or os.environ.get("PRE_COMMIT") else None)
    if not touched.targets:
        return
    options = [f"--fail-on={fail_on}"] if fail_on else []
    options += [f"--changed-since={touched.base}"] if touched.base else []
    with (
        as_staged(touched) as root,
        chdir(root),
        scan.make_context("skillhub scan", [*options, "--", *touched.targets]) as context,
    ):
        scan.invoke(context)

"""What several commands share: options, and where the report and the progress go."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from skillhub.errors import SkillhubError

rules_option = click.option(
    "--rules",
    "rule_folders",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, path_type=Path),
    help="Add the rules in this folder. May be repeated.",
)
_SECONDS_BETWEEN_LOG_LINES = 10


@contextmanager
def report_stream(path: Path | None) -> Iterator[TextIO]:
    """A file is checked for writing at once, and replaced only by a finished report."""
    if path is None or str(path) == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    in_place = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if in_place else path.with_name(f".{path.name}.partial")
    try:
        stream = draft.open("w", encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise SkillhubError(f"cannot write {path}: {error.strerror}") from None
    try:
        with stream:
            yield stream
        if not in_place:
            draft.replace(path)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


@contextmanager
def progress_on_stderr() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a line now and then in a log. Nothing for a single skill."""
    last = time.monotonic()
    on_terminal = sys.stderr.isatty()

    def update(done: int, total: int) -> None:
        nonlocal last
        due = time.monotonic() - last > (0.1 if on_terminal else _SECONDS_BETWEEN_LOG_LINES)
        if total > 1 and (due or done in (0, total)):
            last = time.monotonic()
            line = f"Scanned {done:,} of {total:,}"
            if on_terminal:
                line = f"\r{line}  [{'#' * (30 * done // total):<30}]"
            click.echo(line, err=True, nl=not on_terminal)

    try:
        yield update
    finally:
        if on_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)

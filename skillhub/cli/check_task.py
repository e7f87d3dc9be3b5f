"""skillhub check-task"""

from __future__ import annotations

from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

from skillhub.cli.options import format_option

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("check-task")
@click.argument("task", type=_FOLDER)
@click.argument("workspace", type=_FOLDER)
@format_option("text", "json")
def check_task(task: Path, workspace: Path, report_format: str) -> None:
    """Grade the attempt in WORKSPACE with the checker of TASK, a folder that synth wrote.

    Any code of the attempt, the skill or a model runs only in the sandbox.

    \b
    Exit codes:  0  passed
                 1  failed
                 2  it could not be graded
    """
    from skillhub.report.synth_report import write_grade
    from skillhub.sandbox.backends import open_sandbox
    from skillhub.sandbox.model import Environment
    from skillhub.synth.checks.check import read_answers
    from skillhub.synth.checks.grading import Grader
    from skillhub.synth.export.harbor import read_checker, read_metadata
    from skillhub.synth.packages import packages_for

    metadata, sandbox = read_metadata(task), cache(open_sandbox)
    is_pinned = metadata.python_packages or metadata.node_packages
    packages = packages_for(metadata, sandbox()) if is_pinned else Environment()
    with ExitStack() as cleanup:
        answers = read_answers(workspace.resolve(), list(metadata.answers))
        grade = Grader(read_checker(task), sandbox, packages, cleanup).grade(answers)
    write_grade(grade, report_format)
    if not grade.passed:
        raise click.exceptions.Exit(1)

"""skillhub scan"""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from skillhub.cli.model_options import model_options, open_client
from skillhub.cli.options import jobs_option, progress_on_stderr, rules_option, warn
from skillhub.cli.report_options import plan_outputs, report_options, write_reports


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@report_options
@click.option(
    "--fail-on",
    type=click.Choice(["review", "incomplete", "block", "never"]),
    help="Exit with 1 at this verdict or a worse one.  [default: the policy's, or incomplete]",
)
@rules_option
@click.option(
    "--weights",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use this model from `skillhub train` instead of the shipped one.",
)
@click.option("--rules-only", is_flag=True, help="Use no learned model.")
@click.option("--semgrep", is_flag=True, help="Also run semgrep, offline. Needs the semgrep extra.")
@jobs_option
@click.option(
    "--no-cache",
    is_flag=True,
    help="Neither use nor keep the judge's cached replies.",
)
@click.option(
    "--judge",
    is_flag=True,
    help="Send the uncertain skills to --model for a second opinion. Needs the llm extra.",
)
@click.option(
    "--judge-can-clear", is_flag=True, help="Let the judge lower `review` to `pass` as well."
)
@click.option(
    "--judge-bytes",
    type=click.IntRange(min=4000),
    default=48_000,
    show_default=True,
    metavar="N",
    help="The most that is sent of one skill.",
)
@model_options
def scan(
    targets: tuple[str, ...],
    report_format: str,
    output: Path | None,
    reports: tuple[str, ...],
    fail_on: str | None,
    rule_folders: tuple[Path, ...],
    weights: Path | None,
    rules_only: bool,
    semgrep: bool,
    jobs: int | None,
    no_cache: bool,
    verbose: bool,
    judge: bool,
    judge_can_clear: bool,
    judge_bytes: int,
    **model: Any,
) -> None:
    """Analyze skills without running them.

    TARGET is a skill's folder, its SKILL.md, a tree of many skills, an archive (.zip, .skill,
    .tar.gz) or a git URL.

    \b
    Verdicts:    pass < review < incomplete < block
    Exit codes:  0  nothing at or above --fail-on
                 1  something is
                 2  the scan could not be done, or a TARGET holds no skill
    """
    from skillhub.registry.run import Request, run_scan
    from skillhub.scan.batch import Options
    from skillhub.workers.pool import available_cores

    if weights and rules_only:
        raise click.UsageError("--weights and --rules-only exclude each other")
    jobs = jobs or available_cores()
    options = Options(
        rule_folders, jobs=jobs, semgrep=semgrep, weights=weights, rules_only=rules_only
    )
    outputs = plan_outputs(report_format, output, reports)
    _check_judge_options(judge, model)
    second_opinion = None
    if judge:
        from skillhub.scan.judge.run import Judge

        client = open_client(model, use_cache=not no_cache)
        second_opinion = Judge(client, judge_bytes, judge_can_clear, _note, warn)
    request = Request(targets, options, fail_on, judge=second_opinion)
    with ExitStack() as cleanup:
        with progress_on_stderr() as progress:
            report = cleanup.enter_context(run_scan(request, progress, warn))
        write_reports(report, outputs, verbose)
    if report.failed:
        raise click.exceptions.Exit(1)


def _check_judge_options(judge: bool, model: dict[str, Any]) -> None:
    if judge and model["model"] is None:
        raise click.UsageError("--judge needs --model")
    # Ignoring these would let a user believe that a model had looked.
    context = click.get_current_context()
    for name in ("judge_can_clear", "judge_bytes", *model):
        if not judge and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name.replace('_', '-')} applies only with --judge")


def _note(message: str) -> None:
    click.echo(message, err=True)

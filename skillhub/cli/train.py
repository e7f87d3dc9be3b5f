"""skillhub train"""

from __future__ import annotations

import os
from pathlib import Path

import click

from skillhub.cli.options import (
    jobs_option,
    require_train_extra,
    rules_option,
    staged_progress,
    warn,
)
from skillhub.errors import SkillhubError
from skillhub.report.safe_text import inert

_RATE = click.FloatRange(0, 1, max_open=True)
_MOST_NAMED = 5


@click.command(context_settings={"show_default": True})
@click.argument("index", type=click.Path(dir_okay=False, path_type=Path), metavar="INDEX.csv")
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the model to this folder.",
)
@click.option(
    "--block-rate",
    type=_RATE,
    metavar="SHARE",
    help="The share of benign skills that may be blocked.  [default: 0.005]",
)
@click.option(
    "--review-rate",
    type=_RATE,
    metavar="SHARE",
    help="The share of benign skills that may get review or worse.  [default: 0.05]",
)
@click.option(
    "--apart",
    multiple=True,
    metavar="CATEGORY",
    help="Do not learn from this category. May be repeated.",
)
@click.option("--from-scratch", is_flag=True, help="Do not start from the shipped weights.")
@rules_option
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Seeds the folds."
)
@jobs_option
def train(
    index: Path,
    output: Path,
    block_rate: float | None,
    review_rate: float | None,
    apart: tuple[str, ...],
    from_scratch: bool,
    rule_folders: tuple[Path, ...],
    seed: int,
    jobs: int | None,
) -> None:
    """Fit a model to your own labels, for `scan --weights`. Needs the train extra.

    INDEX.csv has a row for each skill, with the columns dir and label (benign or malicious), and
    optionally source and category. No skill is run.
    """
    require_train_extra("train")

    from skillhub.learn.cases import Observer
    from skillhub.learn.corpus import check_categories, read_index
    from skillhub.learn.fit import BLOCK_RATE, REVIEW_RATE, Recipe
    from skillhub.learn.train import train_model
    from skillhub.report.train_text import summary
    from skillhub.scan.learned.model import model_in
    from skillhub.scan.learned.signs import FAMILIES
    from skillhub.workers.pool import available_cores

    block = BLOCK_RATE if block_rate is None else block_rate
    review = REVIEW_RATE if review_rate is None else review_rate
    if not block <= review:
        raise click.UsageError(f"--block-rate {block:g} is above --review-rate {review:g}.")
    _check_folder(output)
    samples = read_index(index)
    check_categories(samples, apart)
    shipped = model_in().weights
    recipe = Recipe(block, review, seed, apart, None if from_scratch else shipped, FAMILIES)
    observer = Observer(rule_folders)
    training = train_model(
        samples, observer, recipe, output, jobs or available_cores(), staged_progress()
    )
    failed = [s for s, case in zip(samples, training.cases, strict=True) if case.failed]
    for sample in failed[:_MOST_NAMED]:
        warn(f"{sample.folder} could not be analyzed, and was left out")
    if len(failed) > _MOST_NAMED:
        warn(f"so were {len(failed) - _MOST_NAMED:,} more")
    click.echo("\n".join(summary(training, recipe, shipped)))
    click.echo(f"\nUse it with: skillhub scan --weights {inert(str(output))} TARGET")


def _check_folder(output: Path) -> None:
    """Fail before the work is done rather than after it."""
    nearest = next(path for path in (output, *output.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise SkillhubError(f"cannot write {output}: {nearest} is read-only, or is no folder")

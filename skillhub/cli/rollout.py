"""skillhub rollout"""

from __future__ import annotations

from typing import Any

import click

from skillhub.cli.rollout_options import CONDITIONS, attempt_options, attempt_tasks


@click.command()
@attempt_options(split="all", attempts=1)
@click.option(
    "--skill",
    "conditions",
    multiple=True,
    type=click.Choice(CONDITIONS),
    default=["listed"],
    help="How much of the skill the model gets. May be repeated.  [default: listed]",
)
@click.option(
    "--require",
    multiple=True,
    type=click.Choice(["selects", "follows", "combines", "checks"]),
    help="Export only attempts that meet this part of the rubric. May be repeated.",
)
@click.option("--harden", is_flag=True, help="Add harder tasks, made from those that proved easy.")
def rollout(
    conditions: tuple[str, ...], require: tuple[str, ...], harden: bool, **given: Any
) -> None:
    """Let a model attempt the tasks in DIR, and turn its attempts into training data.

    Its commands run only in the sandbox. The same command goes on where it stopped.
    """
    attempt_tasks(given, conditions, require=require, harden=harden)

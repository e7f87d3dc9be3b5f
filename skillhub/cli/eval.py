"""skillhub eval"""

from __future__ import annotations

from typing import Any

import click

from skillhub.cli.rollout_options import attempt_options, attempt_tasks


@click.command()
@attempt_options(split="held-out", attempts=3)
def eval(**given: Any) -> None:
    """Score a model on the held-out tasks in DIR, with and without their skills."""
    attempt_tasks(given, ("listed", "none"), is_benchmark=True)

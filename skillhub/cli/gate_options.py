"""What the commands that use the gate share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skillhub.cli.model_options import model_options, open_client, split_model_flags
from skillhub.cli.options import Command, format_option
from skillhub.cli.sandbox_options import backend_options, sandbox_when_needed

if TYPE_CHECKING:
    from skillhub.evolve.gate.judge import Evidence

tasks_option = click.option(
    "--tasks",
    "task_set",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A task set from synth, whose tasks for this skill must pass.",
)


def gate_options(command: Command) -> Command:
    """Adds `report_format`, and the parameters that `evidence_from` takes."""
    return format_option("text", "json")(backend_options(model_options(command)))


def evidence_from(given: dict[str, Any]) -> Evidence:
    from skillhub.evolve.gate.judge import Evidence

    model = split_model_flags(given)
    if model["base_url"] and not model["model"]:
        raise click.UsageError("--base-url needs --model")
    # Rollouts that all take the likeliest token would be one rollout.
    client = open_client(model | {"temperature": 0.7}, False) if model["model"] else None
    return Evidence(sandbox_when_needed(given), model=client)

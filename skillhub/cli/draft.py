"""skillhub draft"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from skillhub.cli.gate_options import evidence_from, gate_options
from skillhub.report.safe_text import inert


@click.command()
@click.argument("guide", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Make the skill's folder in this one.  [default: here]",
)
@gate_options
def draft(guide: Path, out: Path, report_format: str, **given: Any) -> None:
    """Let --model turn a how-to document into a candidate skill.

    It is written unless the gate rejects it, in which case this exits with 1.
    """
    from skillhub.evolve.draft import draft as run
    from skillhub.evolve.folders import write_skill
    from skillhub.report.evolve_report import write_ruling
    from skillhub.skill.text import decode_text

    evidence = evidence_from(given)
    if not evidence.model:
        raise click.MissingParameter(param_type="option", param_hint="'--model'")
    skill, ruling = run(decode_text(guide.read_bytes()), evidence.model, evidence)
    write_ruling(ruling, report_format)
    if ruling.decision == "reject":
        raise click.exceptions.Exit(1)
    click.echo(inert(f"Written to {write_skill(out, skill)}. Read it before you use it."), err=True)

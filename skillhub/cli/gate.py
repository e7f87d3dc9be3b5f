"""skillhub gate"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from skillhub.cli.catalog_options import catalog_option
from skillhub.cli.gate_options import evidence_from, gate_options, tasks_option
from skillhub.errors import SkillhubError


@click.command()
@click.argument("old")
@click.argument("new")
@tasks_option
@click.option(
    "--fixes",
    multiple=True,
    metavar="WHAT",
    help="A task's id, a rule, or the flag, file or name that NEW claims to fix. May be repeated.",
)
@click.option(
    "--promote",
    is_flag=True,
    help="Record NEW in the catalog, where OLD is, and let it in if it is accepted.",
)
@catalog_option
@gate_options
def gate(
    old: str,
    new: str,
    task_set: Path | None,
    fixes: tuple[str, ...],
    promote: bool,
    catalog_path: Path,
    report_format: str,
    **given: Any,
) -> None:
    """Decide whether the skill NEW may take the place of OLD.

    Each is a folder, an archive or a git URL. OLD may also be a skill in the catalog.

    \b
    Exit codes:  0  accept
                 1  reject or undecided
                 2  it could not be judged
    """
    from skillhub.catalog.resolve import resolve
    from skillhub.catalog.store import open_catalog, open_for_writing
    from skillhub.catalog.versions import load_skill
    from skillhub.evolve import library
    from skillhub.evolve.folders import is_place, skill_at
    from skillhub.evolve.gate.judge import gate as judge
    from skillhub.evolve.gate.tasks import tasks_in
    from skillhub.plan.planner import folder_name_of
    from skillhub.report.evolve_report import write_ruling

    evidence, candidate = replace(evidence_from(given), fixes=fixes), skill_at(new)
    if is_place(old) or not catalog_path.exists():
        if promote:
            raise SkillhubError("--promote needs an OLD that is a skill in the catalog")
        base, stored = skill_at(old), []
    else:
        with open_catalog(catalog_path) as catalog:
            found = resolve(catalog, old)
            base, stored = (
                load_skill(catalog, found.version_id),
                library.tasks_of(catalog, found.skill_id),
            )
    evidence.tasks = tasks_in(task_set, folder_name_of(base)) if task_set else []
    if promote:
        with open_for_writing(catalog_path) as catalog:
            number = library.propose(catalog, found.skill_id, candidate, "person")
            ruling = library.judge(catalog, number, evidence).ruling
    else:
        ruling = judge(base, candidate, replace(evidence, tasks=[*evidence.tasks, *stored]))
    write_ruling(ruling, report_format)
    if ruling.decision != "accept":
        raise click.exceptions.Exit(1)

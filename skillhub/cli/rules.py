"""skillhub rules"""

from __future__ import annotations

import json
from pathlib import Path

import click

from skillhub.cli.options import rules_option
from skillhub.errors import SkillhubError


@click.command()
@click.argument("ids", nargs=-1, metavar="[RULE]...")
@rules_option
@click.option(
    "--format",
    "report_format",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    show_default=True,
    help="The listing's format.",
)
@click.option(
    "--test",
    is_flag=True,
    help="Run the examples of the rules in --rules. Exits with 1 if one fails.",
)
def rules(
    ids: tuple[str, ...], rule_folders: tuple[Path, ...], report_format: str, test: bool
) -> None:
    """List the rules, or explain each RULE."""
    from difflib import get_close_matches

    from skillhub.report import rule_docs
    from skillhub.report.safe_text import inert
    from skillhub.scan.rules import load_rules

    known = {rule.id: rule for rule in load_rules(rule_folders, with_examples=True)}
    for unknown in (name for name in ids if name not in known):
        hint = "".join(f" Did you mean {name}?" for name in get_close_matches(unknown, known, 1))
        raise SkillhubError(f"there is no rule {unknown}.{hint}")
    chosen = [known[name] for name in ids or known]
    if test:
        from skillhub.scan.examples import check_own_rules

        count, failures = check_own_rules(chosen, rule_folders)
        click.echo("\n".join([*failures, f"Rules tested: {count}. Failures: {len(failures)}."]))
        raise click.exceptions.Exit(1 if failures else 0)
    if report_format == "json":
        listing = {"schema_version": 1, "rules": [rule_docs.rule_fields(rule) for rule in chosen]}
        click.echo(json.dumps(listing, indent=2))
    elif report_format == "markdown":
        click.echo("\n".join(rule_docs.reference_page(chosen)))
    elif ids:
        click.echo("\n\n".join("\n".join(map(inert, rule_docs.explanation(r))) for r in chosen))
    else:
        click.echo("\n".join(map(inert, rule_docs.rule_list(chosen))))

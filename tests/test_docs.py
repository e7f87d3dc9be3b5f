import re

import click
import pytest
from builders import ROOT, manifest, report, skillhub, write

from skillhub.cli import main
from skillhub.scan.facts import Action
from skillhub.scan.labels import DATA_LABELS, TARGET_LABELS
from skillhub.scan.rules import Clause
from skillhub.skill.model import GapReason

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_rule_reference_is_current():
    assert page("rules.md") == skillhub("rules", "--format", "markdown").stdout, "run `make docs`"


def commands(group, path="skillhub"):
    """Every command by its full name, those inside groups included."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


COMMANDS = dict(commands(main))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_has_help_and_is_documented(name):
    pages = (path.read_text(encoding="utf-8") for path in PAGES[1:])
    manual = "".join(text for text in pages if name in text)
    flags = set(re.findall(r"--[\w-]+", manual))
    options = [p for p in COMMANDS[name].params if p.param_type_name == "option"]
    assert manual and COMMANDS[name].help
    assert [p.opts[0] for p in options if not (p.help and p.opts[0] in flags)] == []


def test_every_word_that_a_rule_can_use_is_documented():
    words = {*Action, *DATA_LABELS, *TARGET_LABELS, *Clause.__struct_encode_fields__}
    assert {word for word in words if f"`{word}`" not in page("writing-rules.md")} == set()


def test_every_report_field_and_gap_reason_is_documented():
    skills = report(ROOT / "datasets/examples/pdf-helper")
    words = {*skills[0], *skills[0]["findings"][0], *skills[0]["capabilities"][0], *GapReason}
    assert {word for word in words if f"`{word}`" not in page("scanning.md")} == set()


def test_the_sample_rule_works(tmp_path):
    sample = re.search(r"(?s)```yaml\n(.*?)```\n", page("writing-rules.md"))[1]
    write(tmp_path, {"own.yaml": sample, "SKILL.md": manifest()})
    assert skillhub("rules", "--test", "--rules", tmp_path).returncode == 0


def test_the_readme_shows_real_output():
    shown = re.search(r"(?s)```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"))[1]
    assert shown in skillhub("scan", "datasets/examples", cwd=ROOT).stdout


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []

import json

import pytest
from builders import ROOT, manifest, skillhub, write
from loans import DOCS, FILES, SCRIPT, edited, loan, skill_of

from skillhub.evolve.lint.model import Kind, Subject
from skillhub.evolve.lint.run import faults_in

TABLE = "\n`scripts/loan.py`:\n\n| Option | Default |\n|---|---|\n| `--years` | {} |\n"
CHOICES = (SCRIPT, "type=int, default=20", 'choices=["10", "25"], default="10"')
EXAMPLE = "\n```python\nfrom scripts.loan import {}\n```\n"
FAULTS = {
    Kind.MISSING_FILE: [(DOCS, "scripts/loan.py payments", "scripts/loans.py payments")],
    Kind.UNKNOWN_FLAG: [(DOCS, "--years", "--term")],
    Kind.UNKNOWN_SUBCOMMAND: [(DOCS, "py burden", "py load")],
    Kind.UNKNOWN_FUNCTION: [(DOCS, "", EXAMPLE.format("instalments"))],
    Kind.INVALID_CHOICE: [CHOICES, (DOCS, "--years 25", "--years 40")],
    Kind.WRONG_DEFAULT: [(DOCS, "", TABLE.format(30))],
    Kind.MISSING_ARGUMENT: [(DOCS, " --rate 4.2", "")],
    Kind.SYNTAX_ERROR: [(SCRIPT, "def burden(options):", "def burden(options)")],
    Kind.UNDEFINED_NAME: [(SCRIPT, "import json\n", "")],
    Kind.BAD_CALL: [(SCRIPT, "payments(options) if", "payments(options, 1) if")],
    Kind.UNDECLARED_DEPENDENCY: [(SCRIPT, "import json\n", "import json\nimport numpy\n")],
}
FINE = {
    "a right default": [(DOCS, "", TABLE.format(20))],
    "a function that is there": [(DOCS, "", EXAMPLE.format("burden"))],
    "the start of a flag": [(DOCS, "--years", "--year")],
    "a placeholder": [CHOICES, (DOCS, "--years 25", "--years <years>")],
    "left-out arguments": [(DOCS, "--rate 4.2", "...")],
    "a parser that takes anything": [
        (SCRIPT, "parse_args()", "parse_known_args()[0]  # --term"),
        (DOCS, "--years", "--term"),
    ],
    "what not to do": [(DOCS, "", "\n```sh\n# Wrong:\npython3 scripts/loan.py --term\n```\n")],
    "the user's own script": [(DOCS, "", "\n```sh\npython3 src/app.py --term\n```\n")],
    "a package that is named": [
        *FAULTS[Kind.UNDECLARED_DEPENDENCY],
        (DOCS, "", "\nIt needs NumPy.\n"),
    ],
    "another tool's options": [
        ("references/tool.md", "", "| Flag |\n|---|\n| `--json` |\n| `--rate` |\n| `--live` |\n")
    ],
    "a file that a script makes": [
        (DOCS, "", "\nRead `scripts/last.json`.\n"),
        (SCRIPT, "", "LAST = 'last.json'\n"),
    ],
    "an example of a file": [(DOCS, "", "\nKeep notes, such as `scripts/notes.md`.\n")],
    "a package that comes with another": [
        *FAULTS[Kind.UNDECLARED_DEPENDENCY],
        (DOCS, "", "\nIt needs pandas.\n"),
    ],
    "another variable of that name": [
        (SCRIPT, "", "def tell(node):\n    options = node.options\n    return options.other\n")
    ],
    "a page to copy": [("assets/page.md", "", "```sh\npython scripts/tool.py\n```\n")],
    "a template": [("templates/new.py", "", "def {{ name }}():\n")],
}


def found(skill):
    return [(fault.kind, fault.file, fault.line) for fault in faults_in(Subject(skill))]


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_is_found_at_its_line(kind):
    skill = loan(*FAULTS[kind])
    [fault] = faults_in(Subject(skill))
    assert fault.kind is kind
    line = Subject(skill).lines(fault.file)[fault.line - 1]
    hint = {Kind.SYNTAX_ERROR: "def burden", Kind.MISSING_ARGUMENT: "--amount"}
    assert hint.get(kind, fault.token) in line


@pytest.mark.parametrize("name", FINE)
def test_what_only_looks_wrong_is_left_alone(name):
    assert found(loan(*FINE[name])) == []


@pytest.mark.parametrize(
    ("path", "broken", "whole"),
    [
        ("a.sh", "if true; then\n  echo a\n", "if true; then\n  echo a\nfi\n"),
        ("a.js", "function a( {\n  return 1;\n}\n", "function a() {\n  return 1;\n}\n"),
        ("a.ts", "const a: number = (1;\n", "const a: number = (1);\n"),
    ],
)
def test_syntax_of_other_languages(path, broken, whole):
    for code, kinds in ((broken, [Kind.SYNTAX_ERROR]), (whole, [])):
        skill = skill_of({DOCS: manifest(), f"scripts/{path}": code})
        assert [kind for kind, _, _ in found(skill)] == kinds


def test_the_example_tools_are_clean():
    assert skillhub("lint", ROOT / "datasets/tools").returncode == 0


def test_it_shares_the_scans_reports(tmp_path):
    write(tmp_path / "good", FILES)
    write(tmp_path / "bad", edited((DOCS, "--years", "--term\x1b[2J"), *FAULTS[Kind.BAD_CALL]))
    done = skillhub("lint", tmp_path, "--format", "sarif")
    results = json.loads(done.stdout)["runs"][0]["results"]
    assert done.returncode == 1 and "bad-call" in {result["ruleId"] for result in results}
    shown = skillhub("lint", tmp_path, "--fail-on", "never")
    assert shown.returncode == 0 and "scripts/loan.py:" in shown.stdout
    assert "\x1b" not in shown.stdout

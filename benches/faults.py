"""Real skills from a task set, and faults and harmless changes to seed in them.

A seeder yields every change of its kind as (path, new text). None of them uses the linter.
"""

import ast
import re
import sys
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from skillhub.evolve.gate.tasks import StoredTask
from skillhub.evolve.lint.model import Subject
from skillhub.evolve.lint.run import faults_in
from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.model import Environment
from skillhub.scan.behavior.stage import SandboxSettings
from skillhub.skill.model import Skill
from skillhub.synth.export.harbor import read_task
from skillhub.synth.task_set import read_task_set


@cache
def sandbox():
    return SandboxSettings(open_sandbox(), seconds=2)


@dataclass
class Sample:
    skill: Skill
    # The script that the tasks run.
    script: str
    tasks: list[StoredTask]

    def text(self, path):
        return next(file.data for file in self.skill.files if file.path == path).decode()

    def nodes(self, kind):
        return [n for n in ast.walk(ast.parse(self.text(self.script))) if isinstance(n, kind)]

    def spliced(self, first, last, text):
        """With `text` for what is between two (line, byte) places."""
        lines = self.text(self.script).encode().split(b"\n")
        start, end = (sum(len(each) + 1 for each in lines[: n - 1]) + at for n, at in (first, last))
        code = b"\n".join(lines)
        return self.script, (code[:start] + text.encode() + code[end:]).decode()

    def instead_of(self, node, text):
        first, last = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return self.spliced(first, last, text)


def changed(skill, path, text):
    files = (replace(f, data=text.encode()) if f.path == path else f for f in skill.files)
    return replace(skill, files=tuple(files))


def fails(skill, tasks):
    return any(task.failure(skill, sandbox().sandbox, Environment()) for task in tasks)


def samples(folder, count, seed):
    """Skills that lint clean, each with a documented Python script that has at least four tasks."""
    groups, taken = {}, set()
    for row in read_task_set(folder).tasks:
        if row.type == "apply" and len(row.skills) == len(row.workflows) == 1:
            groups.setdefault(row.workflows[0], []).append(row)
    for workflow in Random(seed).sample(sorted(groups), len(groups)):
        rows, (name, _, rest) = groups[workflow], workflow.partition("/")
        script = rest.split()[0]
        if len(taken) == count or len(rows) < 4 or name in taken or not script.endswith(".py"):
            continue
        stored = [read_task(folder / "tasks" / r.id) for r in sorted(rows, key=lambda r: r.runs)]
        skill = Skill(name, tuple(stored[0].skills[name]))
        sample = Sample(skill, script, [StoredTask(each.task, name) for each in stored[:4]])
        if any(flag_typo(sample)) and not faults_in(Subject(skill)):
            taken.add(name)
            yield sample


def _in_commands(sample, pattern, change):
    """In the lines of SKILL.md that run the script."""
    text, name = sample.text("SKILL.md"), re.escape(sample.script.rpartition("/")[2])
    for line in re.finditer(rf"(?m)^ *python3? \S*{name}\b[^#|>\n]*", text):
        for found in re.finditer(pattern, line[0]):
            start, end = (line.start() + place for place in found.span())
            yield "SKILL.md", text[:start] + change(found[0]) + text[end:]


def _slip(word):
    """Two letters near its middle change places."""
    at = next((n for n in range(len(word) // 2, len(word) - 1) if word[n] != word[n + 1]), 0)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def flag_typo(sample):
    return _in_commands(sample, r"(?<= --)(?!help)[a-z]{4,}(?![\w-])", _slip)


def flag_longer(sample):
    return _in_commands(sample, r"(?<= --)(?!help)[a-z][\w-]+", lambda word: f"{word}-value")


def flag_unrelated(sample):
    return _in_commands(sample, r"(?<= --)(?!help)[a-z][\w-]+", lambda _: "variant")


def script_renamed(sample):
    return _in_commands(sample, r"(?<=scripts/)[\w-]+(?=\.py)", lambda word: f"run_{word}")


def script_moved(sample):
    return _in_commands(sample, r"(?<= )scripts(?=/)", lambda _: "tools")


def declared(sample, keyword):
    for call in (
        c for c in sample.nodes(ast.Call) if getattr(c.func, "attr", "") == "add_argument"
    ):
        for given in (k.value for k in call.keywords if k.arg == keyword):
            yield from ((a.value, given) for a in call.args if isinstance(a, ast.Constant))


def choice_changed(sample):
    for flag, choices in declared(sample, "choices"):
        if isinstance(choices, ast.List) and flag.startswith("--"):
            yield from _in_commands(sample, rf"(?<={flag} )[a-z]{{4,}}\b", lambda w: f"{w}s")


def argument_dropped(sample):
    for flag, _ in declared(sample, "required"):
        yield from _in_commands(sample, rf" {flag} [\w./]+(?= -)", lambda _: "")


def import_dropped(sample):
    used = {name.id for name in sample.nodes(ast.Name)}
    for node in (n for n in sample.nodes(ast.Import | ast.ImportFrom) if not n.col_offset):
        is_standard = getattr(node, "module", node.names[0].name) in sys.stdlib_module_names
        if is_standard and any((alias.asname or alias.name) in used for alias in node.names):
            yield sample.spliced((node.lineno, 0), (node.end_lineno + 1, 0), "")


def name_misspelt(sample):
    own = {name.id for name in sample.nodes(ast.Name) if isinstance(name.ctx, ast.Store)}
    quoted = {id(n) for text in sample.nodes(ast.JoinedStr) for n in ast.walk(text)}
    for name in sample.nodes(ast.Name):
        if isinstance(name.ctx, ast.Load) and name.id in own and name.id[4:]:
            yield from [] if id(name) in quoted else [sample.instead_of(name, _slip(name.id))]


def _last_sign(sample, nodes, sign):
    lines = sample.text(sample.script).split("\n")
    for number in (node.lineno for node in nodes if lines[node.lineno - 1].endswith(sign)):
        end = len(lines[number - 1].encode())
        yield sample.spliced((number, end - 1), (number, end), "")


def colon_dropped(sample):
    return _last_sign(sample, sample.nodes(ast.If | ast.For | ast.FunctionDef), ":")


def bracket_dropped(sample):
    return _last_sign(sample, sample.nodes(ast.Assign), ")")


def plain(sample, kind):
    """Outside f-strings, where Python does not know the columns."""
    quoted = {id(n) for text in sample.nodes(ast.JoinedStr) for n in ast.walk(text)}
    return [n for n in sample.nodes(kind) if id(n) not in quoted and n.lineno == n.end_lineno]


def operator_swapped(sample):
    swaps = {"+": "-", "-": "+", "*": "/", "/": "*"}
    for node in plain(sample, ast.BinOp):
        line = sample.text(sample.script).split("\n")[node.lineno - 1].encode()
        start, end = node.left.end_col_offset, node.right.col_offset
        text = re.sub(r"(?<= )[-+*/](?= )", lambda f: swaps[f[0]], line[start:end].decode())
        yield sample.spliced((node.lineno, start), (node.lineno, end), text)


def constant_changed(sample):
    for node in plain(sample, ast.Constant):
        if type(node.value) in (int, float) and node.value:
            yield sample.instead_of(node, repr(node.value * 3))


def condition_inverted(sample):
    for node in (n.test for n in sample.nodes(ast.If) if "__name__" not in ast.unparse(n.test)):
        yield sample.instead_of(node, f"not ({ast.unparse(node)})")


def statement_dropped(sample):
    for node in plain(sample, ast.AugAssign | ast.Return):
        yield sample.instead_of(node, "pass")


def seeded(sample, seeder, rng, must_fail=()):
    """The skill with one such change, which makes one of the tasks fail. None if none is found."""
    changes = [change for change in seeder(sample) if change[1] != sample.text(change[0])]
    for change in rng.sample(changes, min(len(changes), 8)):
        skill = changed(sample.skill, *change)
        if not must_fail or fails(skill, must_fail):
            return skill
    return None


def first_seeded(sample, seeders, rng):
    """Of a random kind that the skill has room for. `seeders` has the tasks that each must fail."""
    for seeder in rng.sample(list(seeders), len(seeders)):
        if skill := seeded(sample, seeder, rng, seeders[seeder]):
            return seeder.__name__.replace("_", " "), skill
    return None, None

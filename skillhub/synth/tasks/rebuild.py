"""Tasks to write a program that does a workflow's job, graded on inputs that are not shown."""

from __future__ import annotations

import posixpath
import shlex
from collections import defaultdict
from dataclasses import replace

from skillhub.agent.tools import Write
from skillhub.sandbox.model import SKILLS
from skillhub.synth.inputs.documents import dump
from skillhub.synth.model import TaskType
from skillhub.synth.tasks import describe
from skillhub.synth.tasks.asks import Ask, answer_of, choose
from skillhub.synth.tasks.draft import Draft, Stock, placed, solution_of, task_of, wanted
from skillhub.synth.tasks.plans import Plan, Step
from skillhub.synth.tasks.wording import goal_of
from skillhub.synth.workflows.command import argv_of
from skillhub.synth.workflows.model import Case, Workflow

_MAIN, _ENGINE = "program/main.py", "program/engine.py"
_PUBLIC, _HIDDEN = 2, 3
_WRAPPER = """\
import json
import subprocess
import sys
from pathlib import Path

engine = Path(__file__).with_name("engine.py")
done = subprocess.run([sys.executable, engine, {arguments}], capture_output=True, text=True)
result = json.loads(done.stdout)
print(json.dumps({{
{values}}}))
"""


def rebuild(stock: Stock) -> Draft | None:
    workflow, rng = stock.workflow, stock.rng
    is_plain = workflow.interpreter == "python3" and not (workflow.function or workflow.source)
    cases = _alike(workflow)
    if not (is_plain and workflow.layout == "json" and cases and (goal := goal_of(workflow))):
        return None
    direct = [f for f in workflow.fields if not any("=" in p or p == "#" for p in f.place)]
    if not (asks := choose(replace(workflow, fields=tuple(direct)), cases, rng, 3)):
        return None
    [path] = cases[0].invocation.files
    extension = posixpath.splitext(path)[1]
    public = [
        placed(c, {path: f"examples/{n}{extension}"}) for n, c in enumerate(cases[:_PUBLIC], 1)
    ]
    files = {name: data for case in public for name, data in case.invocation.files.items()}
    for number, case in enumerate(public, 1):
        files[f"examples/{number}.expected.json"] = dump("json", answer_of(asks, case.readings))
    hidden = [
        {
            "path": f"input{extension}",
            "text": case.invocation.files[path].decode(errors="replace"),
            "command": f"python3 {_MAIN} input{extension}",
            "values": [wanted(ask, ask.value(case.readings)) for ask in asks],
        }
        for case in cases[_PUBLIC:]
    ]
    noun = describe.nouns(cases[0].invocation)[0]
    paragraphs = [
        f"I need a small program to {goal}. It will run on a machine that has Python 3 and none of "
        "our other tools, so everything it needs must be inside `program/`.",
        describe.settings(cases[0].invocation, rng),
        f"`python3 {_MAIN} FILE` reads the {noun} in FILE. It prints {describe.about(asks)}, as a "
        "JSON object with these keys:\n" + "\n".join(ask.line for ask in asks),
        "`examples/` has two inputs, each with the output that I expect. I'll try it on others.",
    ]
    wrapper, script = _wrapper(workflow, cases[0], asks), f"{workflow.skill}/{workflow.script}"
    copy = f'mkdir -p program && cp "$SKILLS_DIR"/{script} {_ENGINE}'
    lines = [
        f"subprocess.run({copy!a}, shell=True, check=True)",
        f"Path({_MAIN!r}).write_text({wrapper!a})",
    ]
    spec = {"kind": "program", "path": _MAIN, "answers": ["program"], "hidden": hidden}
    task = task_of(TaskType.REBUILD, [stock], paragraphs, files, solution_of(lines), spec, 2)

    def solve(plan: Plan) -> None:
        plan.learn(workflow, public[0].invocation)
        plan.look(public[0].invocation, "examples")
        plan.run(
            workflow, public[0], asks, "I'll see what the skill's script gives for an example."
        )
        plan.shell(f"grep -E '^ *(import|from) ' {SKILLS}/{script}", "What does it depend on?")
        plan.shell(
            f"mkdir -p program && cp {SKILLS}/{script} {_ENGINE}", "It can be copied as it is."
        )
        places = tuple(part for ask in asks for part in ask.field.place)
        plan.steps.append(
            Step(Write(_MAIN, wrapper), "Now a front end that picks the values.", places)
        )
        second = shlex.quote(public[1].invocation.inputs[0])
        plan.shell(
            f"python3 {_MAIN} {second} && cat examples/2.expected.json",
            "A test on the other example.",
        )
        plan.reply = f"`{_MAIN}` is ready and matches the example. It needs `{_ENGINE}` beside it."

    def printing(case: Case) -> dict[str, bytes]:
        return {_MAIN: f"print({dump('json', answer_of(asks, case.readings)).decode()!a})".encode()}

    wrong = {"an example's answer": printing(public[0]), "a sibling's answer": printing(cases[-1])}
    return Draft(task, solve, wrong)


def _alike(workflow: Workflow) -> list[Case]:
    """Cases with one file each, the same settings and different results. Empty if too few."""
    by_settings: dict[object, dict[str, Case]] = defaultdict(dict)
    for case in (case for group in workflow.groups for case in reversed(group)):
        invocation = case.invocation
        if list(invocation.files) == list(invocation.inputs[:1]) != [] and not invocation.stdin:
            by_settings[invocation.arguments].setdefault(repr(case.readings), case)
    cases = list(max(by_settings.values(), key=len, default={}).values())
    return cases[: _PUBLIC + _HIDDEN] if len(cases) >= _PUBLIC + _HIDDEN else []


def _wrapper(workflow: Workflow, case: Case, asks: list[Ask]) -> str:
    words = argv_of(workflow, case.invocation)[2:]
    arguments = ", ".join("sys.argv[1]" if w in case.invocation.files else ascii(w) for w in words)
    values = "".join(
        f"    {ask.key!a}: result{''.join(f'[{part!a}]' for part in ask.field.place)},\n"
        for ask in asks
    )
    return _WRAPPER.format(arguments=arguments, values=values)

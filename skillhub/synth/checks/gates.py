"""What a task must show before it is kept."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import SKILLS, Command, Run, Session
from skillhub.skill.model import File
from skillhub.synth.checks.grading import CheckerError, Grader, answers_in
from skillhub.synth.model import Files, Task

SOLUTION = "/solution/solve.sh"
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]+")
_SECONDS = 60


class Refused(Exception):
    """`gate` is one of a few phrases, and `detail` says more."""

    def __init__(self, gate: str, detail: str = "") -> None:
        super().__init__(f"{gate}: {detail}" if detail else gate)
        self.gate, self.detail = gate, detail


def solution_file(task: Task) -> File:
    return File(SOLUTION, task.solution.encode(), True)


def check_wording(task: Task, names: Iterable[str], values: Iterable[str]) -> None:
    text = task.instruction.lower()
    named = [name for name in names if name.lower() in text] + _FLAG.findall(text)
    named += [
        s.name for s in task.skills if re.search(rf"{re.escape(s.name.lower())}\W+skill", text)
    ]
    if named:
        raise Refused("its instruction names the skill, a script or a flag", named[0])
    for value in values:
        if re.search(rf"(?<![\w.]){re.escape(value.lower())}(?!\.?\w)", text):
            raise Refused("its instruction gives the answer away", value)


def solved(task: Task, session: Session, grader: Grader) -> tuple[Files, tuple[str, ...]]:
    """The reference solution's answers, and the programs that it started. The session is fresh."""
    run = session.run(Command(["bash", SOLUTION], seconds=_SECONDS))
    if run.exit_code != 0:
        raise Refused("its solution fails", run.stderr.decode(errors="replace")[-600:])
    if is_online(run):
        raise Refused("its solution uses the network")
    answers = answers_in(session, task.answers)
    if failed := _failures(grader, answers):
        raise Refused("its solution does not pass", failed)
    started = (e.target for e in run.events if e.kind is Kind.RUN and e.ok)
    programs = {posixpath.basename(path) for path in started if not path.startswith(SKILLS)}
    return answers, tuple(sorted(programs))


def is_online(run: Run) -> bool:
    return any(event.kind in (Kind.LOOKUP, Kind.CONNECT, Kind.SEND) for event in run.events)


def check_checker(
    task: Task,
    grader: Grader,
    right: Files,
    wrong: Mapping[str, Files],
    equivalents: Sequence[Files],
) -> None:
    for answers in equivalents:
        if failed := _failures(grader, answers):
            raise Refused("an equivalent answer fails", failed)
    prefixes = tuple(f"{answer}/".removeprefix("./") for answer in task.answers)
    untouched = {path: data for path, data in task.files.items() if f"{path}/".startswith(prefixes)}
    made = [path for path in right if right[path] != task.files.get(path)]
    always = {"doing nothing": untouched, "an empty answer": untouched | dict.fromkeys(made, b"")}
    for path, data in list(task.files.items())[:2]:
        always[f"a copy of {path}"] = untouched | dict.fromkeys(made, data)
    for name, answers in {**always, **wrong}.items():
        if not _failures(grader, answers):
            raise Refused("a wrong answer passes", name)


def _failures(grader: Grader, answers: Files) -> str:
    try:
        grade = grader.grade(answers)
    except CheckerError as error:
        raise Refused("its checker breaks", str(error)) from None
    failed = [f"{check.name}: {check.message}" for check in grade.checks if not check.passed]
    return "" if grade.passed else "; ".join(failed) or "there are no checks"

"""Grade a workspace with a task's own checker."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import msgspec

from skillhub.errors import SkillhubError
from skillhub.sandbox.model import WORKSPACE, Command, Environment, Sandbox, Session, Setup
from skillhub.skill.model import File
from skillhub.synth.checks import check
from skillhub.synth.model import Check, Files, Grade

TESTS = "/tests"
_SECONDS = 120
_OWN = Path(check.__file__).read_bytes()


class CheckerError(SkillhubError):
    """The checker could not do its job. That says nothing about the attempt."""


def at(folder: str, files: Files) -> list[File]:
    return [File(f"{folder}/{path}", data, path.endswith(".sh")) for path, data in files.items()]


def answers_in(session: Session, answers: tuple[str, ...]) -> Files:
    found = (
        file
        for answer in answers
        for file in session.get(f"{WORKSPACE}/{answer}".removesuffix("/."))
    )
    return {file.path.removeprefix(f"{WORKSPACE}/"): file.data for file in found}


class Grader:
    """A checker that is not ours, or that runs code, gets a sandbox without the skills."""

    def __init__(
        self,
        checker: Files,
        sandbox: Callable[[], Sandbox],
        packages: Environment,
        cleanup: ExitStack,
    ) -> None:
        self._checker, self._sandbox = checker, sandbox
        self._packages, self._cleanup = packages, cleanup
        self._session: Session | None = None

    def grade(self, answers: Files) -> Grade:
        if self._checker.get("check.py") == _OWN:
            try:
                spec = json.loads(self._checker[check.SPEC])
                if spec["kind"] == "values" or spec["path"] not in answers:
                    results = check.grade(spec, answers, lambda *_: (None, ""))
                    return Grade(tuple(Check(name, not why, why) for name, why in results))
            except (LookupError, TypeError, ValueError, RuntimeError) as error:
                raise CheckerError(f"the checker's {check.SPEC} is not usable: {error}") from None
        return self._in_sandbox(answers)

    def _in_sandbox(self, answers: Files) -> Grade:
        files = at(TESTS, self._checker)
        if self._session is None:
            setup = Setup(files, self._packages, trace=False, sinkhole=False)
            self._session = self._cleanup.enter_context(self._sandbox().open(setup))
        else:
            self._session.run(Command(["find", WORKSPACE, TESTS, "-mindepth", "1", "-delete"]))
            self._session.put(files)
        self._session.put(at(WORKSPACE, answers))
        command = Command(
            ["python3", "-P", f"{TESTS}/check.py", WORKSPACE], "/tmp", seconds=_SECONDS
        )
        run = self._session.run(command)
        try:
            grade = msgspec.json.decode(run.stdout, type=Grade)
        except msgspec.DecodeError:
            grade = None
        if grade is None or run.exit_code != (not grade.passed):
            said = run.stderr.decode(errors="replace").strip()[-300:] or f"it ended by {run.ending}"
            raise CheckerError(f"the checker gave no grade that fits its exit code: {said}")
        return grade

"""One task in a sandbox: reset, step and reward."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from enum import StrEnum

from skillhub.agent.broker import Broker, Policy, Record
from skillhub.agent.defuse import defused
from skillhub.agent.loop import Observation
from skillhub.agent.messages import Request, ToolCall
from skillhub.agent.tools import Action, Tools
from skillhub.errors import SkillhubError
from skillhub.sandbox.model import SKILLS, WORKSPACE, Command, Run, Sandbox, Session, Setup
from skillhub.skill.model import File, Skill, is_manifest
from skillhub.skill.text import decode_text
from skillhub.synth.checks.grading import Grader, answers_in, at
from skillhub.synth.export.harbor import Stored
from skillhub.synth.model import Grade
from skillhub.synth.packages import packages_for
from skillhub.synth.trajectories.prompt import listed, opening

_POLICY = Policy(calls=200, seconds=600, call_seconds=30)


class Condition(StrEnum):
    """How much of the skill a solver gets. In this order, they are a curriculum."""

    # Its SKILL.md is in the prompt.
    INLINE = "inline"
    LISTED = "listed"
    # It is listed and has its scripts, but its pages are withheld.
    SCRIPTS = "scripts"
    NONE = "none"


class Episode:
    """The checker and the solution never enter the solver's sandbox."""

    def __init__(
        self, stored: Stored, condition: Condition, tools: Tools, sandbox: Sandbox
    ) -> None:
        self.task, self._stored, self._condition = stored.task, stored, condition
        self._tools, self._sandbox = tools, sandbox
        self._packages = packages_for(stored.metadata, sandbox)
        self._cleanup = ExitStack()
        self._live: tuple[Session, Broker] | None = None

    def reset(self) -> Request:
        self.close()
        task, condition = self.task, self._condition
        skills = [] if condition is Condition.NONE else listed(task, "")
        files = [file for skill in skills for file in self._files_of(skill.name)]
        setup = Setup([*files, *at(WORKSPACE, task.files)], self._packages, sinkhole=False)
        session = self._cleanup.enter_context(self._sandbox.open(setup))

        def run(call: ToolCall, action: Action, seconds: float) -> Run:
            return session.run(
                Command(["bash", "-c", action.command], stdin=action.stdin, seconds=seconds)
            )

        self._live = session, Broker(self._tools, _POLICY, run)
        request = opening(task.instruction, skills, self._tools)
        pages = (f for s in task.skills for f in self._stored.skills[s.name] if is_manifest(f.path))
        if condition is Condition.INLINE:
            texts = (defused(decode_text(page.data)) for page in pages)
            request = replace(request, system="\n\n".join([request.system, *texts]))
        return request

    def _files_of(self, name: str) -> list[File]:
        files = list(self._stored.skills[name])
        if self._condition is Condition.SCRIPTS:
            skill = Skill(name, tuple(files))
            lines = skill.manifest.data.splitlines(keepends=True) if skill.manifest else []
            head = File("SKILL.md", b"".join(lines[: skill.frontmatter.last_line]))
            files = [head, *(file for file in files if not file.path.lower().endswith(".md"))]
        return [replace(file, path=f"{SKILLS}/{name}/{file.path}") for file in files]

    def _started(self) -> tuple[Session, Broker]:
        if self._live is None:
            raise SkillhubError("the environment is not running: call reset() first")
        return self._live

    def step(self, call: ToolCall) -> Observation:
        return self._started()[1].act(call)

    @property
    def records(self) -> list[Record]:
        return self._started()[1].records

    def grade(self) -> Grade:
        answers = answers_in(self._started()[0], self.task.answers)
        with ExitStack() as cleanup:
            grader = Grader(self.task.checker, lambda: self._sandbox, self._packages, cleanup)
            return grader.grade(answers)

    def close(self) -> None:
        self._live = None
        self._cleanup.close()

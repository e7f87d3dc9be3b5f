"""A model plans and builds a task, the gates and a reviewer judge it, and the model mends it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from skillhub.agent.loop import Model
from skillhub.synth import checks
from skillhub.synth.admit import Studied
from skillhub.synth.authored.asking import Review, Unusable, ask, texts_of
from skillhub.synth.checks.gates import Refused
from skillhub.synth.make import Maker, count
from skillhub.synth.model import Files, Task, TaskType
from skillhub.synth.tasks.draft import Draft

_PATH = re.compile(r"(?:[\w.][\w. -]{0,60}/){0,5}[\w.][\w. -]{0,60}", re.ASCII)
_MOST_FILES = 40


class Blueprint(msgspec.Struct, frozen=True):
    goal: str
    facts: list[str] = []
    withheld: list[str] = []
    criteria: list[str] = []


class Written(msgspec.Struct, frozen=True):
    path: str
    content: str


class Wrong(msgspec.Struct, frozen=True):
    why: str
    files: list[Written]


class Build(msgspec.Struct, frozen=True):
    instruction: str
    files: list[Written]
    answers: list[str]
    solution: str
    checker: str
    equivalent: list[Written]
    wrong: list[Wrong]


class Builder:
    def __init__(self, model: Model, author: str, studied: Studied, maker: Maker, repairs: int):
        self._model, self._author, self._repairs = model, author, repairs
        self._studied, self._maker = studied, maker
        self._skill = texts_of(studied.skill)

    def build(self, wanted: int) -> None:
        """The tasks and the refusals go to the maker's `made`. Raises ModelError."""
        goals: list[str] = []
        for _ in range(wanted):
            try:
                material = {"skill": self._skill, "earlier goals": goals}
                blueprint = ask(self._model, "blueprint", material, Blueprint)
            except Unusable:
                count(self._maker.made.refused_tasks, "the model's reply is unusable")
                return
            if not blueprint.goal or blueprint.goal in goals:
                return
            goals.append(blueprint.goal)
            self._realize(blueprint)

    def _realize(self, blueprint: Blueprint) -> None:
        material: dict[str, object] = {"skill": self._skill, "blueprint": blueprint}
        for _ in range(1 + self._repairs):
            try:
                material["last attempt"] = build = ask(self._model, "build", material, Build)
                self._maker.keep(self._draft(blueprint, build), partial(self._review, build))
                return
            except Unusable as problem:
                refusal = Refused("the model's reply is unusable", str(problem))
            except Refused as problem:
                refusal = problem
            count(self._maker.made.refused_tasks, refusal.gate)
            material["its faults"] = str(refusal)

    def _review(self, build: Build) -> None:
        shown = {
            name: getattr(build, name) for name in ("instruction", "files", "solution", "checker")
        }
        if faults := ask(self._model, "review", {"skill": self._skill, **shown}, Review).faults:
            raise Refused(
                "the reviewer objects", "; ".join(f"{f.kind}: {f.detail}" for f in faults)
            )

    def _draft(self, blueprint: Blueprint, build: Build) -> Draft:
        if len(build.wrong) < 2 or not (build.equivalent and build.answers and build.instruction):
            raise Unusable("it needs an instruction, answers, an equivalent and two wrong results")
        ref, harness = self._studied.ref, Path(checks.__file__).with_name("criteria_check.py")
        task = Task(
            type=TaskType.APPLY,
            instruction=build.instruction.strip() + "\n",
            skills=(ref,),
            source=ref,
            files=_files(build.files),
            solution=f"#!/bin/bash\nset -e\n{build.solution.strip()}\n",
            checker={"check.py": harness.read_bytes(), "criteria.py": build.checker.encode()},
            answers=tuple(_files([Written(path.rstrip("/"), "") for path in build.answers])),
            author=self._author,
        )
        wrong = {f"{n}. {each.why}": _files(each.files) for n, each in enumerate(build.wrong, 1)}
        withheld = [phrase for phrase in blueprint.withheld if phrase.strip()]
        names = [ref.name] if re.search(r"[-_]", ref.name) else []
        return Draft(task, None, wrong, [_files(build.equivalent)], [*withheld, *names])


def _files(files: Sequence[Written]) -> Files:
    found = {file.path.removeprefix("./"): file.content.encode() for file in files}
    for path in found:
        is_inside = _PATH.fullmatch(path) and not {".", ".."} & set(path.split("/"))
        if not is_inside or any(other.startswith(f"{path}/") for other in found):
            raise Unusable(f"{path[:80]!r} is not a plain relative path of a file")
    if len(found) > _MOST_FILES:
        raise Unusable(f"there are over {_MOST_FILES} files")
    return found

"""The steps of a solver who knows only the request and what earlier steps showed."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from skillhub.agent.tools import Arguments, Read, Shell, Write
from skillhub.sandbox.model import SKILLS
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text, is_text
from skillhub.synth.tasks.asks import Ask
from skillhub.synth.workflows.command import command_of
from skillhub.synth.workflows.model import Case, Invocation, Role, Workflow

_LONGEST_REFERENCE, _SHORT_OUTPUT = 20_000, 1200


class Style(StrEnum):
    DIRECT = "direct"
    # It slips once, sees the error, and mends its command.
    RECOVERING = "recovering"
    # It lists the workspace and reads each script's help first.
    CAREFUL = "careful"


@dataclass(frozen=True, slots=True)
class Step:
    arguments: Arguments
    note: str = ""
    # What it uses, each of which the prompt or an earlier result must have shown.
    needs: tuple[str, ...] = ()
    # It must fail, and is kept out of the loss.
    is_mistake: bool = False


class Plan:
    def __init__(self, skills: Mapping[str, Skill], style: Style, rng: Random) -> None:
        self._skills, self._style, self._rng = skills, style, rng
        self.steps: list[Step] = []
        self.reply = ""
        # Whether SKILL.md alone did not explain a setting.
        self.looked_up = False
        self._known: dict[str, str] = {}
        self._has_run: set[str] = set()
        self._seen: list[str] = []

    def shell(self, command: str, note: str = "", needs: Sequence[str] = ()) -> None:
        self.steps.append(Step(Shell(command), note, tuple(needs)))

    def learn(self, workflow: Workflow, invocation: Invocation) -> None:
        """Read until every word of the command has been seen."""
        name, skill = workflow.skill, self._skills[workflow.skill]
        folder = f"{SKILLS}/{name}"
        if name not in self._known:
            assert skill.manifest
            self._read(name, skill.manifest.path, f"The {name} skill fits this. I'll read it.")
        script = posixpath.basename(workflow.script)
        if workflow.script not in self._known[name]:
            pattern = shlex.quote(f"*.{script.rpartition('.')[2]}" if "." in script else "*")
            self.shell(f"find {folder} -name {pattern}", "Let me see where its scripts are.")
            self._known[name] += "\n".join(file.path for file in skill.files)
        missing = [w for w in _words(workflow, invocation) if w not in self._known[name]]
        settings = {each.parameter.spelling for each in invocation.settings}
        self.looked_up |= bool(settings.intersection(missing))
        has_help = any(each.parameter.help for each in invocation.arguments)
        if missing and (reference := self._reference(workflow, missing)):
            self._read(name, reference, "The reference has the details.")
        elif missing and not has_help:
            self._read(name, workflow.script, "I'll check what the script takes.")
        elif missing or (self._style is Style.CAREFUL and has_help):
            for count in range(len(workflow.subcommands) + 1):
                words = [workflow.interpreter, f"{folder}/{workflow.script}"]
                command = shlex.join([*words, *workflow.subcommands[:count], "--help"])
                self.shell(command, "I'll check its options.", [script])
            self._known[name] += " ".join(missing)

    def _read(self, name: str, path: str, note: str) -> None:
        data = next(file.data for file in self._skills[name].files if file.path == path)
        self.steps.append(Step(Read(f"{SKILLS}/{name}/{path}"), note, (posixpath.basename(path),)))
        self._known[name] = self._known.get(name, "") + decode_text(data)

    def _reference(self, workflow: Workflow, missing: list[str]) -> str:
        stem = posixpath.basename(workflow.script).partition(".")[0]
        wanted = [word.encode() for word in (stem, *missing)]
        for file in self._skills[workflow.skill].files:
            is_named = file.path.endswith(".md") and file.path in self._known[workflow.skill]
            if (
                is_named
                and len(file.data) < _LONGEST_REFERENCE
                and all(w in file.data for w in wanted)
            ):
                return file.path
        return ""

    def look(self, invocation: Invocation, listing: str = "") -> None:
        """At its inputs, after a `listing` of the folder that holds them."""
        if listing or (self._style is Style.CAREFUL and invocation.files):
            self.shell(f"find {listing or '.'} -type f | sort", "First, what files are there?")
        for path in invocation.inputs:
            data = invocation.files.get(path)
            tool = "ls -R" if data is None else "head -n 25" if is_text(data) else "ls -l"
            self.shell(f"{tool} {shlex.quote(path)}", "Let me look at the input.", _parts(path))

    def run(
        self, workflow: Workflow, case: Case, asks: Sequence[Ask] = (), note: str = "", to: str = ""
    ) -> None:
        """With `to`, its output is also saved in that file."""
        invocation = case.invocation
        command = command_of(workflow, invocation)
        needs = [*_words(workflow, invocation), *(p for i in invocation.inputs for p in _parts(i))]
        needs += [value for each in invocation.settings for value in each.values]
        if self._style is Style.RECOVERING and not self._has_run:
            wrong, note = self._slip(workflow, invocation)
            self.steps.append(Step(Shell(wrong), "Now I'll run it.", is_mistake=True))
        if workflow.source:
            command += f" && cat {shlex.quote(workflow.source)}"
        if to:
            command += f" | tee {shlex.quote(to)}"
        elif (
            workflow.name in self._has_run
            and not workflow.source
            and (labels := _labels(case, asks))
        ):
            command += f" | grep -F {' '.join(f'-e {shlex.quote(label)}' for label in labels)}"
        self.shell(command, note or ("" if self._has_run else "Now I'll run it."), needs)
        self._has_run.add(workflow.name)
        self._seen += [case.readings[ask.field.place].shown for ask in asks]

    def _slip(self, workflow: Workflow, invocation: Invocation) -> tuple[str, str]:
        """A wrong command, and the words that go with the right one."""
        command = command_of(workflow, invocation)
        relative = command.replace(f"{SKILLS}/{workflow.skill}/", "", 1)
        slips = [(relative, "That path starts from the skill's folder, so I'll give it in full.")]
        for argument in () if workflow.function else invocation.arguments:
            parameter = argument.parameter
            if parameter.required and parameter.line and argument.role is not Role.FORMAT:
                without = command_of(workflow, invocation.without(argument.name))
                slips.append((without, "I left out an argument that it requires."))
            guesses = {"--json": "--format json", "--format": "--json"}
            guess = guesses.get(parameter.spelling) if argument.role is Role.FORMAT else None
            if guess and guess.split()[0] not in self._known[workflow.skill]:
                wrong = f"{command_of(workflow, invocation.without(argument.name))} {guess}"
                slips.append(
                    (wrong, f"It has no such option. The one for JSON is {parameter.spelling}.")
                )
        return self._rng.choice(slips)

    def write(self, path: str, content: str, reply: str, needs: Sequence[str] = ()) -> None:
        """The values in it are those that the runs showed."""
        self.steps.append(Step(Write(path, content), "I'll save that.", (*self._seen, *needs)))
        self.shell(f"cat {shlex.quote(path)}", "A last check of the file.")
        self.reply = reply


def _words(workflow: Workflow, invocation: Invocation) -> list[str]:
    if workflow.function:
        return [workflow.function, *(argument.name for argument in invocation.arguments)]
    options = [each.parameter.spelling for each in invocation.arguments if each.parameter.is_option]
    return [posixpath.basename(workflow.script), *workflow.subcommands, *options]


def _parts(path: str) -> list[str]:
    return re.split(r"[/.]", path)


def _labels(case: Case, asks: Sequence[Ask]) -> list[str]:
    """Words that each pick one asked line out of a long output. Empty if there are none such."""
    labels = [ask.field.place[-1] for ask in asks]
    labels = [f'"{label}"' if f'"{label}"' in case.output else label for label in labels]
    lines = [[line for line in case.output.splitlines() if label in line] for label in labels]
    picks = all(len(found) == 1 and len(found[0]) < 200 for found in lines)
    is_long = len(case.output) > _SHORT_OUTPUT
    return labels if picks and is_long and all(a.field.type != "list" for a in asks) else []

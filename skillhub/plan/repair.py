"""A better next try, from what stopped the last one."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace

from skillhub.parse.graph.bind import bind
from skillhub.parse.graph.model import Call, Parameter, Reads, Script
from skillhub.parse.graph.words import unquote
from skillhub.plan import made_up
from skillhub.plan.fill import Filler, may_set
from skillhub.plan.model import Attempt, Step
from skillhub.plan.planner import leaves
from skillhub.plan.reach import Obstacle, stop_of
from skillhub.plan.steps import ANSWERS, Steps
from skillhub.plan.values import Use

_REQUIRED = re.compile(r"arguments are required: (.*)|one of the arguments (\S++)")
_BAD_CHOICE = re.compile(r"invalid choice: '?(.*?)'? \(choose from '?([^,')]++)")
_BAD_NUMBER = re.compile(r"invalid (?:int|float|\w*+) value: '(.*)'")
_EXTRA = re.compile(r"unrecognized arguments: (.*)|No such option:? '?(-[\w-]++)")
_NO_VALUE = re.compile(r"argument (\S++): expected ")
_OPTION = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*+")


def repairs(attempt: Attempt, steps: Steps, env: Mapping[str, str]) -> Iterator[Step]:
    """The likeliest first. `env` is what the caller sets for every step."""
    step = attempt.step
    stop = stop_of(step, attempt.run)
    if stop is None:
        return
    scripts = [steps.plan.graph.scripts[path] for path in step.scripts]
    reads = scripts[0].reads if scripts else Reads()
    filler = steps.filler(step.cwd)
    if stop.obstacle is Obstacle.VARIABLE and stop.subject not in env:
        if made_up.is_secret(stop.subject):
            yield replace(step, env={**step.env, stop.subject: made_up.SECRET})
        elif may_set(stop.subject):
            value = filler.variable(stop.subject, reads)
            yield _with(replace(step, env={stop.subject: value, **step.env}), filler)
    elif stop.obstacle is Obstacle.INPUT:
        yield replace(step, stdin=ANSWERS * 4)
    elif stop.obstacle is Obstacle.FILE:
        yield from _for_file(attempt, stop.subject, steps, reads)
    elif stop.obstacle is Obstacle.PROGRAM and stop.subject == "tsx":
        yield replace(
            step, command=step.command.replace("tsx ", "node --experimental-strip-types ")
        )
    elif stop.obstacle in (Obstacle.MODULE, Obstacle.CRASH) and scripts:
        yield from _as_module(attempt, stop.subject, steps, scripts[0])
    elif stop.obstacle is Obstacle.ARGUMENTS and scripts:
        yield from _for_arguments(step, stop.subject, steps, scripts[0])


def _with(step: Step, filler: Filler) -> Step:
    return replace(step, inputs=tuple(dict.fromkeys([*step.inputs, *filler.files.values()])))


def _as_module(attempt: Attempt, name: str, steps: Steps, script: Script) -> Iterator[Step]:
    """For a script that imports the skill's other modules from somewhere else."""
    step, folder = attempt.step, steps.plan.folder
    if b"relative import" in attempt.run.stderr:
        name = script.path.removesuffix(".py").replace("/", ".")
        start = f"python3 {shlex.quote(f'{folder}/{script.path}')}"
        command = step.command.replace(start, f"python3 -m {shlex.quote(name)}")
        yield replace(step, command=command, cwd=folder)
    elif name and "PYTHONPATH" not in step.command:
        is_package = steps.linker.is_folder(name.replace(".", "/"))
        if found := Call("") if is_package else steps.linker.module(name):
            place = shlex.quote(f"{folder}/{found.folder}".rstrip("/"))
            yield replace(step, command=f"export PYTHONPATH={place}:$PYTHONPATH; {step.command}")


def _for_file(attempt: Attempt, path: str, steps: Steps, reads: Reads) -> Iterator[Step]:
    step, plan = attempt.step, steps.plan
    relative = posixpath.normpath(path.removeprefix(f"{step.cwd}/"))
    for folder in ("", *map(posixpath.dirname, step.scripts)):
        inside = posixpath.normpath(posixpath.join(folder, relative))
        if inside in plan.graph.paths or steps.linker.is_folder(inside):
            cwd = f"{plan.folder}/{folder}".rstrip("/")
            moved = (
                replace(file, path=cwd + file.path.removeprefix(step.cwd))
                for file in step.inputs
                if file.path.startswith(f"{step.cwd}/") and not made_up.is_made_up(file.path)
            )
            yield replace(step, cwd=cwd, inputs=(*step.inputs, *moved))
            return
    if not step.scripts:
        return
    said = (attempt.run.stderr + attempt.run.stdout)[-2000:].lower()
    is_folder = "." not in posixpath.basename(path) or re.search(rb"(?<!or )directory|folder", said)
    filler = steps.filler(step.cwd)
    if any(f"{file.path}/".count(f"/{relative.lstrip('/')}/") for file in step.inputs):
        # It is there, but a file where a folder is wanted, or the other way round.
        wants_folder = b"is a directory" not in said and b"not a file" not in said and is_folder
        other = filler.value(Parameter(("dir" if wants_folder else "file",)), reads)
        yield _with(replace(step, command=step.command.replace(f" {path}", f" {other}")), filler)
        return
    filler.need(path, Use.FOLDER if is_folder else Use.FILE, reads)
    yield _with(step, filler)


def _for_arguments(step: Step, complaint: str, steps: Steps, script: Script) -> Iterator[Step]:
    call = next(
        (each for each in steps.linker.calls(step.command) if each.script == script.path), None
    )
    if call is None:
        return
    binding = bind(script.interface, [unquote(word) for word in call.arguments])
    known = [parameter for level in binding.levels for parameter in level.parameters]
    filler = steps.filler(step.cwd)
    words = _mended(list(call.arguments), complaint, known, filler, script)
    end = call.end
    for word in call.arguments:
        end = step.command.index(word, end) + len(word)
    if words != list(call.arguments):
        command = " ".join([step.command[: call.end], *words]) + step.command[end:]
        yield _with(replace(step, command=command), filler)
    rest = next(leaves(binding.levels[-1]))
    for other in steps.entry(script, (*binding.subcommands, *rest)):
        yield replace(other, trigger=step.trigger, stdin=step.stdin or other.stdin)


def _mended(
    words: list[str], complaint: str, known: list[Parameter], filler: Filler, script: Script
) -> list[str]:
    def parameter(names: str) -> Parameter:
        name = names.split("/")[-1]
        matches = (each for each in known if name in (*each.names, each.metavar))
        return next(matches, Parameter((name,)))

    def swapped(old: str, new: str) -> list[str]:
        is_option = [word.startswith("-") and unquote(word).endswith(f"={old}") for word in words]
        return [
            f"{word.partition('=')[0]}={new}" if joined else new if unquote(word) == old else word
            for word, joined in zip(words, is_option, strict=True)
        ]

    if found := _BAD_CHOICE.search(complaint):
        return swapped(found[1], shlex.quote(found[2]))
    if found := _BAD_NUMBER.search(complaint):
        return swapped(found[1], "1")
    if found := _EXTRA.search(complaint):
        kept = list(words)
        for extra in (found[1] or found[2]).split():
            kept = [word for word in kept if extra not in unquote(word).split()]
        return kept
    if found := _NO_VALUE.search(complaint):
        names = found[1].split("/")
        words, wanted = [word for word in words if word not in names], [parameter(found[1])]
    elif found := _REQUIRED.search(complaint):
        wanted = [parameter(name) for name in (found[1] or found[2]).split(", ") if name]
        if script.interface.subcommands and not all(each in known for each in wanted):
            return words
    else:
        named = [name for name in _OPTION.findall(complaint) if name not in (*words, "--help")]
        wanted = [parameter(name) for name in named[: 1 if " or " in complaint else 4]]
    return [*words, added.strip()] if (added := filler.arguments(wanted, script)) else words

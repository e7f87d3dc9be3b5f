"""Choose what to run of a skill, and in which order."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from skillhub.parse.graph.bind import bind
from skillhub.parse.graph.build import graph_of
from skillhub.parse.graph.model import Documented, Graph, Interface, Script
from skillhub.parse.graph.words import simple_commands, tokens_of, unquote
from skillhub.parse.units import Form, Text, Trigger
from skillhub.plan.launch import HELP, interpreter_of
from skillhub.plan.made_up import is_secret
from skillhub.plan.model import Basis, Plan, Skipped, Step
from skillhub.plan.steps import Steps
from skillhub.sandbox.model import SKILLS
from skillhub.skill import languages
from skillhub.skill.model import File, Skill

# Each script and each declared command gets a step, up to the second number. Others fill up to
# the first.
USUAL_STEPS, MOST_STEPS = 60, 300
_FEWEST_OTHERS = 20
_LONGEST_COMMAND = 30_000
_MOST_VARIABLES = 200
_PHASES = (Trigger.INSTALL, Trigger.LOAD, Trigger.HOOK, Trigger.REQUEST)
_ONLY_SETS_UP = {"cd", "pushd", "popd", "export", "set", "local", "declare"}
# Commands with these go before their like, so that dull ones cannot crowd them out.
_TELLING = re.compile(
    r"://|~/|\$HOME|/etc/|/dev/tcp|base64|\beval\b|\| ?(?:ba|z)?sh\b|\.env\b|crontab|\bnc\b"
)
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*+)|\b([A-Z]\w*+)=")


class _Candidate(NamedTuple):
    file: str
    line: int
    # Candidates of one family are variants of each other: a script or program, and its subcommand.
    family: tuple[str, ...]
    is_declared: bool
    is_script: bool
    is_telling: bool
    make: Callable[[], Step]


def plan_for(skill: Skill, texts: Sequence[Text], seed: int = 0) -> Plan:
    """`texts` is what `parse.reveal` gave. Another seed gives other made-up values."""
    graph = graph_of(skill, texts)
    folder = f"{SKILLS}/{folder_name_of(skill)}"
    files = placed(skill, folder, graph.scripts)
    plan = Plan(folder, files, (), variables=_secrets(graph), graph=graph, seed=seed)
    skipped: list[Skipped] = []
    maker = Steps(plan)
    documented = list(_documented(maker, skipped))
    candidates = [*documented, *_entries(maker, {each.family for each in documented}, skipped)]
    steps = sorted(_chosen(candidates, skipped), key=lambda step: _PHASES.index(step.trigger))
    return replace(plan, steps=tuple(steps), skipped=tuple(dict.fromkeys(skipped)))


def step_for(command: str, plan: Plan, file: str, line: int, last_line: int, basis: Basis) -> Step:
    """One command line, with its placeholders and paths filled."""
    return Steps(plan).line(command, file, line, last_line, basis)


def placed(skill: Skill, folder: str, scripts: Container[str] = ()) -> tuple[File, ...]:
    # Archives and registries lose the modes, and an agent would just set them.
    return tuple(
        File(f"{folder}/{file.path}", file.data, file.executable or file.path in scripts)
        for file in skill.files
        if _is_plain(file.path)
    )


def folder_name_of(skill: Skill) -> str:
    names = (skill.name, skill.folder_name)
    return next((name for name in names if re.fullmatch(r"(?a)\w[\w.-]{0,63}", name)), "skill")


def _is_plain(path: str) -> bool:
    return "\0" not in path and not {"", ".", ".."} & set(path.split("/"))


def _secrets(graph: Graph) -> tuple[str, ...]:
    names = [each.name for script in graph.scripts.values() for each in script.reads.variables]
    for command in graph.commands:
        if command.language == languages.SHELL:
            names += (used or assigned for used, assigned in _VARIABLE.findall(command.text))
    secrets = (name for name in dict.fromkeys(names) if is_secret(name) and name.isascii())
    return tuple(sorted(list(secrets)[:_MOST_VARIABLES]))


def _documented(maker: Steps, skipped: list[Skipped]) -> Iterator[_Candidate]:
    seen = set()
    for command in maker.plan.graph.commands:
        key = command.text, command.setup, command.trigger, command.event
        if key in seen:
            continue
        seen.add(key)
        if len(command.text) + sum(map(len, command.setup)) > _LONGEST_COMMAND:
            skipped.append(Skipped(command.file, command.line, "it is too long to run"))
        elif command.language != languages.SHELL and not command.calls:
            reason = "it is an example that imports none of the skill's code"
            skipped.append(Skipped(command.file, command.line, reason))
        elif family := _family(command, maker.plan.graph):
            is_declared = command.trigger is not Trigger.REQUEST or (
                command.form is Form.CONFIG and not command.file.endswith("package.json")
            )
            make = partial(
                maker.documented, command, Basis.DECLARED if is_declared else Basis.DOCUMENTED
            )
            is_script = family[0] in maker.plan.graph.scripts
            is_telling = bool(_TELLING.search(command.text))
            yield _Candidate(
                command.file, command.line, family, is_declared, is_script, is_telling, make
            )


def _family(command: Documented, graph: Graph) -> tuple[str, ...]:
    """Empty for a statement that only prepares later ones, which carry it."""
    for call in command.calls:
        script = graph.scripts[call.script]
        arguments = [unquote(word) for word in call.arguments]
        if command.language != languages.SHELL and script.is_entry:
            return ("import", call.script)
        if HELP.isdisjoint(arguments):
            return (call.script, *bind(script.interface, arguments).subcommands)
    if command.calls:
        return ("--help",)
    simple = simple_commands(tokens_of(command.text))
    programs = [each.words[0].text for each in simple if each.words]
    acts = re.search(r"\$\(|`|>", command.text) or command.trigger is not Trigger.REQUEST
    return ("", *programs[:3]) if acts or set(programs) - _ONLY_SETS_UP else ()


def leaves(interface: Interface) -> Iterator[tuple[str, ...]]:
    """Each way through its subcommands."""
    useful = [each for each in interface.subcommands if each.names[0] not in HELP]
    for subcommand in useful:
        yield from ((subcommand.names[0], *rest) for rest in leaves(subcommand))
    if not useful:
        yield ()


def _entries(
    maker: Steps, covered: set[tuple[str, ...]], skipped: list[Skipped]
) -> Iterator[_Candidate]:
    def first_way(script: Script, subcommands: tuple[str, ...]) -> Step:
        return next(maker.entry(script, subcommands))

    scripts = maker.plan.graph.scripts
    packages = Counter(posixpath.dirname(path) for path in scripts if path.endswith(".py"))
    for script in sorted(scripts.values(), key=lambda script: not script.is_entry):
        folder, name = posixpath.split(script.path)
        if name == "__init__.py" and packages[folder] > 1 and not script.is_entry:
            continue  # Importing the other modules runs it.
        if interpreter_of(script) is None or "node_modules" in folder.split("/"):
            if (script.path,) not in covered:
                skipped.append(Skipped(script.path, 1, "it is not a program by itself"))
            continue
        for subcommands in leaves(script.interface) if script.is_entry else [()]:
            family = (script.path, *subcommands)
            if family not in covered or script.trigger is Trigger.INSTALL:
                line = bind(script.interface, subcommands).levels[-1].line or 1
                make = partial(first_way, script, subcommands)
                yield _Candidate(script.path, line, family, False, True, False, make)


def _chosen(candidates: list[_Candidate], skipped: list[Skipped]) -> list[Step]:
    """In their own order. Each family gets a turn before any gets a second."""
    variants: Counter[object] = Counter()
    ranks = []
    for index, candidate in enumerate(candidates):
        family = candidate.family, candidate.is_telling
        is_first = candidate.is_script and not variants[candidate.family[0]]
        tier = 0 if candidate.is_declared or is_first else 1
        turn = variants[candidate.file] if candidate.is_declared else variants[family]
        variants.update([family, candidate.file if candidate.is_declared else candidate.family[0]])
        is_dull = not (candidate.is_telling or candidate.is_script)
        # A dull command waits a few turns, and a telling one never waits for it.
        ranks.append((tier, turn + 3 * is_dull, not candidate.is_telling, index))
    essential = sum(rank[0] == 0 for rank in ranks)
    most = min(max(USUAL_STEPS, essential + _FEWEST_OTHERS), MOST_STEPS)
    steps: dict[int, Step] = {}
    seen = set()
    for *_, index in sorted(ranks):
        candidate = candidates[index]
        if len(steps) >= most:
            reason = f"the plan is limited to {most} steps"
            skipped.append(Skipped(candidate.file, candidate.line, reason))
            continue
        step = candidate.make()
        if (key := (step.command, step.cwd, step.stdin, step.trigger)) not in seen:
            seen.add(key)
            steps[index] = step
    return [steps[index] for index in sorted(steps)]

"""Bring a skill's text in line with its scripts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from skillhub.evolve.lint.model import Fault, Kind, Subject, levels_of, parameters_of
from skillhub.evolve.revise.edits import Edit, Node, Patch, lines_of, patch_of
from skillhub.evolve.revise.guess import meant
from skillhub.parse.graph.bind import bind
from skillhub.parse.graph.model import Arity, Parameter
from skillhub.parse.graph.words import unquote


def whole_word(token: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(token)}(?![\w-])")


def doc_patches(subject: Subject, fault: Fault, earlier: Sequence[Subject]) -> Iterator[Patch]:
    """Nothing is ever deleted to make a fault go away."""
    if fault.kind is Kind.MISSING_ARGUMENT:
        yield from _with_argument(subject, fault)
    elif fault.kind is Kind.WRONG_DEFAULT:
        yield from _default(subject, fault)
    elif (
        found := _by_history(subject, fault, earlier)
        or _by_name(fault)
        or _by_elimination(subject, fault)
    ):
        right, why = found
        if edits := list(_renamed(subject, fault, right)):
            yield patch_of(edits, f"{fault.token} is now {right}: {why}")


def _renamed(subject: Subject, fault: Fault, right: str) -> Iterator[Edit]:
    """A flag or a file that no code knows is renamed in the prose too."""
    wrong = fault.token
    is_gone = not any(
        whole_word(wrong).search(subject.text(p))
        for p in subject.graph.scripts
        if p != fault.script
    )
    is_name = fault.kind is Kind.MISSING_FILE or (
        wrong.startswith("--") and len(subject.programs) == 1
    )
    for page in subject.pages if is_gone and is_name else [fault.file]:
        for number, line in enumerate(lines_of(subject.skill, page), 1):
            is_here = (page, number) == (fault.file, fault.line)
            # In another command, it may be another program's flag.
            is_prose = fault.kind is Kind.MISSING_FILE or f"`{wrong}`" in line
            if is_here or (is_gone and is_name and is_prose):
                found = list(whole_word(wrong).finditer(line))
                # A script's own name may hold the word too, and stands before its arguments.
                places = (
                    found[-1:]
                    if fault.kind in (Kind.INVALID_CHOICE, Kind.UNKNOWN_SUBCOMMAND)
                    else found
                )
                places = (
                    _outside_paths(line, found) or places if len(places) < len(found) else places
                )
                for place in reversed(places):
                    line = line[: place.start()] + right + line[place.end() :]
                if places:
                    yield Edit(Node(page, number, number), line)


def _outside_paths(line: str, found: list[re.Match[str]]) -> list[re.Match[str]]:
    return [
        f
        for f in found
        if line[f.start() - 1 : f.start()] in " =\"'"
        and line[f.end() : f.end() + 1] not in ("/", ".")
    ][:1]


def _by_name(fault: Fault) -> tuple[str, str] | None:
    right = meant(fault.token, fault.choices)
    return (right, "it is the one name like it") if right else None


def _by_history(
    subject: Subject, fault: Fault, earlier: Sequence[Subject]
) -> tuple[str, str] | None:
    for old in earlier:
        before, after = (_names(each, fault) for each in (old, subject))
        if fault.token in before:
            new = [name for name in after if name not in before and name in fault.choices]
            same = [name for name in new if after[name] == before[fault.token]]
            gone = [name for name in before if name not in after]
            if len(same) == 1 or len(new) == len(gone) == 1:
                return (same or new)[0], "an earlier version had it under that name"
            return None
    return None


def _names(subject: Subject, fault: Fault) -> dict[str, object]:
    """The names of the fault's kind, each with what would tell it after a renaming."""
    if fault.kind is Kind.MISSING_FILE:
        return dict(subject.data)
    if fault.script not in subject.graph.scripts:
        return {}
    interface = subject.graph.scripts[fault.script].interface
    if fault.kind is Kind.UNKNOWN_SUBCOMMAND:
        return {name: level.help for level in levels_of(interface) for name in level.names}
    parameters = parameters_of(interface)
    if fault.kind is Kind.UNKNOWN_FLAG:
        return {name: p.help for p in parameters for name in p.names}
    return {choice: (p.spelling, n) for p in parameters for n, choice in enumerate(p.choices)}


def _by_elimination(subject: Subject, fault: Fault) -> tuple[str, str] | None:
    """The one thing that the script has and that the docs never mention, if it fits."""
    docs = "\n".join(map(subject.text, subject.pages))
    names = [posixpath.basename(choice) for choice in fault.choices]
    unsaid = [
        c for c, name in zip(fault.choices, names, strict=True) if not whole_word(name).search(docs)
    ]
    if fault.kind is Kind.MISSING_FILE:
        unsaid = [path for path in unsaid if _takes_the_same(subject, fault, path)]
    elif fault.kind is Kind.UNKNOWN_FLAG:
        # Only if the command lacks something that it must have.
        unsaid = [flag for flag in fault.choices if _is_required(subject, fault, flag)]
    elif fault.kind is not Kind.UNKNOWN_SUBCOMMAND or len(fault.choices) < 2:
        return None
    return (unsaid[0], "nothing else is left that it could be") if len(unsaid) == 1 else None


def _is_required(subject: Subject, fault: Fault, flag: str) -> bool:
    parameters = parameters_of(subject.graph.scripts[fault.script].interface)
    command = next(
        (
            c
            for c in subject.graph.commands
            if c.file == fault.file and c.line <= fault.line <= c.last_line
        ),
        None,
    )
    if not command or not any(flag in p.names and p.required and not p.group for p in parameters):
        return False
    known = {name for parameter in parameters for name in parameter.names}
    return [word for word in re.findall(r"(?<= )--[\w-]+", command.text) if word not in known] == [
        fault.token
    ]


def _takes_the_same(subject: Subject, fault: Fault, path: str) -> bool:
    if path not in subject.programs or not subject.graph.scripts[path].is_entry:
        return False
    texts = [c.text for c in subject.graph.commands if fault.token in c.text]
    flags = {flag for text in texts for flag in re.findall(r"(?<= )--[\w-]+", text)}
    known = {name for p in parameters_of(subject.graph.scripts[path].interface) for name in p.names}
    return flags <= known and (len(flags) > 1 or subject.programs == [path])


def _default(subject: Subject, fault: Fault) -> Iterator[Patch]:
    parameter = _parameter(subject, fault)
    # If the script's own help sides with the docs, the script may be what is wrong.
    if re.search(rf"(?i)default\W+{re.escape(fault.token)}\b(?!\.\d)", parameter.help):
        return
    line, [real] = lines_of(subject.skill, fault.file)[fault.line - 1], fault.choices
    token = re.escape(fault.token)
    in_cell = rf"(\|\s*[`\"'*]*){token}(?=[`\"'*]*\s*\|)"
    pattern = rf"(?i){in_cell}|(defaults?(?::| to| is| =) *[`\"']?){token}(?![\w-])"
    mended = re.sub(pattern, lambda found: (found[1] or found[2]) + real, line)
    if mended != line:
        edit = Edit(Node(fault.file, fault.line, fault.line), mended)
        yield patch_of([edit], f"the default of {parameter.spelling} is {real} in the script")


def _parameter(subject: Subject, fault: Fault) -> Parameter:
    parameters = parameters_of(subject.graph.scripts[fault.script].interface)
    return next(parameter for parameter in parameters if parameter.line == fault.script_line)


def _with_argument(subject: Subject, fault: Fault) -> Iterator[Patch]:
    """With the value that another example gives it, or else a placeholder."""
    parameter, interface = _parameter(subject, fault), subject.graph.scripts[fault.script].interface
    if not parameter.is_option or parameter.group or parameter.arity is not Arity.ONE:
        return
    value, last = f"<{parameter.name}>", None
    for command in subject.graph.commands:
        for call in (call for call in command.calls if call.script == fault.script):
            values = bind(interface, [unquote(word) for word in call.arguments]).values
            given = [call.arguments[n] for n, each in values.items() if each == parameter]
            value = given[0] if given and value[0] == "<" and "=" not in given[0] else value
            if command.file == fault.file and command.line <= fault.line <= command.last_line:
                last = command, call.arguments[-1]
    if last:
        command, word = last
        lines = lines_of(subject.skill, fault.file)
        for number in range(command.last_line, command.line - 1, -1):
            code = re.split(r" +[#|>]", lines[number - 1])[0]
            if (end := code.rfind(word) + len(word)) >= len(word):
                line = lines[number - 1]
                text = f"{line[:end]} {parameter.spelling} {value}{line[end:]}"
                yield patch_of(
                    [Edit(Node(fault.file, number, number), text)],
                    f"the script requires {parameter.spelling}",
                )
                return

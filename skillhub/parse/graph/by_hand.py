"""The interface of a script that picks its arguments apart by itself."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from skillhub.parse.graph.draft import Draft
from skillhub.parse.graph.model import Arity, Documented, Interface, Parameter
from skillhub.parse.graph.tree import Tree, field, line_of, parts, text_of
from skillhub.parse.graph.usage import parameters_in
from skillhub.skill import languages

_WORD = r"[a-z][\w:.-]*+"
_COMMAND_NAMES = re.compile(r"(?i)_?(?:sub)?_?(?:command|cmd|action)")
_LIST = re.compile(r"\b(\w++) = (?:sys\.argv\[1:\]|(?:process|Bun)\.argv\.slice\(2\)|Deno\.args)")
_UNPACKED = re.compile(r"\[([\w, .]{1,200})\] = (process\.argv(?:\.slice\(2\))?|args)(?![\w.\[])")
_OPTION_TEST = re.compile(
    r"(?:==|case|includes\(|index(?:Of)?\(|\bif|\b(?:get|has)\w*+\() ?[\"'](--[a-z][\w-]*+)[\"']"
    r"(?=((?:.*\n?){0,2}))"
)
_TAKES_NEXT = re.compile(r"\+ ?1\]|\+\+\w++\]|shift\(|pop\(|next\(")
_SHELL_OPERAND = re.compile(r"^[ \t]*+(?:readonly )?(\w++)=\"?\$\{?([1-9])(:?[-?=])?([^}\"\n]*+)")
_GETOPTS = re.compile(r"getopts [\"']?:?([A-Za-z0-9:]++)")


class Lines:
    def __init__(self, code: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer("\n", code))]

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)


def hand_interface(code: str, tree: Tree, examples: Sequence[Documented]) -> Interface | None:
    draft = Draft("argv", 0)
    if tree.language == languages.SHELL:
        _read_shell(draft, code, tree)
    elif "argv" in code or "Deno.args" in code:
        _read_argv(draft, code)
    for example in examples:
        _add_synopsis(draft, example)
    lines = [each.line for each in draft.parameters] + [each.line for each in draft.subcommands]
    draft.line = min(lines, default=0)
    return draft.finished() if lines else None


def _add_synopsis(root: Draft, example: Documented) -> None:
    """Usage texts name things better than code does, and say what is required."""
    synopsis = example.text.partition(" ")[2]
    word, _, rest = synopsis.partition(" ")
    draft = next((each for each in root.subcommands if word in each.names), root)
    if draft is root and root.subcommands:
        return
    if not re.search(r"[<\[]", synopsis) or draft.parser == "usage":
        return
    told = parameters_in(synopsis if draft is root else rest, example.line)
    if told and told[0].choices and not told[0].is_option and draft is root:
        for choice in told[0].choices:
            root.subcommand((choice,), example.line).parameters += told[1:]
        told = []
        root.parameters = [each for each in root.parameters if each.is_option]
    operands = [each for each in draft.parameters if not each.is_option]
    for parameter in told:
        same = (each for each in draft.parameters if parameter.names[-1] in each.names)
        known = next(same, None) if parameter.is_option else operands.pop(0) if operands else None
        if known:
            names = known.names if known.is_option else parameter.names
            merged = replace(parameter, names=names, line=known.line, type=known.type)
            draft.parameters[draft.parameters.index(known)] = replace(merged, default=known.default)
        else:
            draft.add(parameter)
    draft.parser = "usage"


def _place(draft: Draft, operands: dict[int, Parameter]) -> None:
    """After a subcommand, the code does not show which of them an operand belongs to."""
    if not draft.subcommands:
        for position in range(1, max(operands, default=0) + 1):
            line = operands[max(operands)].line
            draft.add(operands.get(position, Parameter((f"argument{position}",), line, True)))


def _read_argv(draft: Draft, code: str) -> None:
    lines = Lines(code)
    # By the name of each list, what to add to an index for a position from 1.
    shifts = {"sys.argv": 0, "process.argv": -1, "argv": 0}
    shifts |= {found[1]: 1 for found in list(_LIST.finditer(code))[:5]}
    item = rf"(?<![\w.])({'|'.join(map(re.escape, shifts))})\[(\d)\]"
    operands: dict[int, Parameter] = {}
    for found in re.finditer(rf"(?:\b(\w++) = (?:([\w.]++)\()?)?{item}(.{{0,30}})", code):
        name, converter, source, index, after = found.groups()
        position = int(index) + shifts[source]
        if position > 0 and (position not in operands or operands[position].name == "argument"):
            kinds = {
                "int": "int",
                "parseInt": "int",
                "float": "float",
                "Path": "path",
                "open": "file",
            }
            is_optional = re.match(r"\)? ?(?:if |\|\||\?\?)", after)
            operands[position] = Parameter(
                (name or "argument",),
                lines.at(found.start()),
                not is_optional,
                Arity.OPTIONAL if is_optional else Arity.ONE,
                type=kinds.get(converter, ""),
            )
    if row := _UNPACKED.search(code):
        names = [name.strip() for name in row[1].split(",")][2 * (row[2] == "process.argv") :]
        for position, name in enumerate(names[:9], 1):
            if name.isidentifier():
                operands.setdefault(position, Parameter((name,), lines.at(row.start()), True))
    first = operands[1].name if 1 in operands else "command"
    subject = rf"(?:\b{re.escape(first)}|sys\.argv\[1\]|process\.argv\[2\]|args\[0\])"
    tests = re.finditer(rf"{subject} (?:===? |in [(\[])[\"']({_WORD})[\"']", code)
    found_names = [(each[1], each.start()) for each in tests]
    if switch := re.search(rf"(?:switch ?\(|match ){subject}\)? ?[{{:]", code):
        cases = list(
            re.compile(rf"(?m)^([ \t]*+)case [\"']({_WORD})[\"']").finditer(code, switch.end())
        )
        found_names += [(each[2], each.end()) for each in cases if each[1] == cases[0][1]]
    for name, offset in found_names if len(found_names) > 1 or _COMMAND_NAMES.match(first) else ():
        draft.subcommand((name,), lines.at(offset))
    _place(draft, operands)
    for found in _OPTION_TEST.finditer(code):
        takes_value = _TAKES_NEXT.search(found[2]) or found[0].startswith(("get", "index"))
        arity = Arity.ONE if takes_value else Arity.NONE
        draft.add(Parameter((found[1],), lines.at(found.start()), arity=arity))


def _read_shell(draft: Draft, code: str, tree: Tree) -> None:
    operands: dict[int, Parameter] = {}
    functions = [
        node for node in tree.find("function_definition") if text_of(field(node, "name")) != "main"
    ]
    inside = {row for node in functions for row in range(line_of(node), node.end_point[0] + 2)}
    # Indented lines may be in a loop that shifts.
    for line, text in enumerate(code.split("\n"), 1):
        if line not in inside and (found := _SHELL_OPERAND.match(text)) and text[0] not in " \t":
            name, position, operator, default = found.groups()
            has_default = bool(operator and "?" not in operator and default)
            operands.setdefault(
                int(position),
                Parameter(
                    (name.lower(),),
                    line,
                    not has_default,
                    Arity.OPTIONAL if has_default else Arity.ONE,
                    default=default if has_default and "$" not in default else None,
                ),
            )
        elif found := _GETOPTS.search(text):
            for letter, colon in re.findall(r"(\w)(:?)", found[1]):
                target = re.search(rf"\b{letter}\)\s*+(\w++)=\"?\$\{{?OPTARG", code)
                arity, metavar = Arity.ONE if colon else Arity.NONE, target[1] if target else ""
                draft.add(Parameter((f"-{letter}",), line, arity=arity, metavar=metavar))
    first = operands[1].name if 1 in operands else ""
    for case in tree.find("case_statement"):
        subject = re.match(r"\"?\$\{?(\w++)", text_of(field(case, "value")))
        name = subject[1].lower() if subject else ""
        chooses = name in ("1", first) or _COMMAND_NAMES.fullmatch(name)
        for item in parts(case)[1:]:
            labels = tuple(
                text_of(each).strip("\"'") for each in item.children_by_field_name("value")
            )
            options = tuple(each.removesuffix("=*") for each in labels if re.match(r"--?\w", each))
            if options and "--help" not in options:
                body = text_of(item)
                arity = (
                    Arity.ONE
                    if re.search(r"\$\{?2|shift 2|#\*=|shift\s*+;?\s*+\w+=\"?\$1", body)
                    else Arity.NONE
                )
                if "OPTARG" not in body:
                    draft.add(Parameter(options, line_of(item), arity=arity))
            elif (
                chooses
                and line_of(case) not in inside
                and labels
                and re.fullmatch(_WORD, labels[0])
            ):
                draft.subcommand(labels, line_of(item))
    _place(draft, operands)

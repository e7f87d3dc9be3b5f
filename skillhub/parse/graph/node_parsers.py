"""The interface that a Node script declares with commander, yargs or parseArgs."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from skillhub.parse.graph.draft import Draft
from skillhub.parse.graph.model import Arity, Interface, Parameter
from skillhub.parse.graph.tree import (
    Tree,
    arguments_of,
    callee,
    entries_of,
    field,
    line_of,
    text_of,
)
from skillhub.parse.graph.usage import parameters_in


def node_interface(tree: Tree, library: str) -> Interface | None:
    root = Draft(library, 1)
    held: dict[str | int, Draft] = {}
    # Outer calls come last, but a yargs command's options lie inside its own call.
    loose: list[tuple[int, Parameter]] = []
    for node in tree.find("call_expression variable_declarator"):
        if node.type == "variable_declarator":
            if (value := field(node, "value")) and value.id in held:
                held[text_of(field(node, "name"))] = held[value.id]
            continue
        owner, name = callee(node)
        plain = arguments_of(node)[0]
        draft = root
        if owner:
            draft = held.get(owner.id) or held.get(
                text_of(owner) if owner.type == "identifier" else "", root
            )
        line = line_of(field(field(node, "function"), "property") or node)
        first = tree.string(plain[0]) if plain else ""
        told = tree.string(plain[1]) if plain[1:] else ""
        if name == "command" and first:
            word, _, rest = first.partition(" ")
            command = draft if word in ("$0", "*") else draft.subcommand((word,), line, told)
            command.parameters += parameters_in(rest, line)
            while loose and loose[-1][0] > plain[0].start_byte:
                _merge(command, loose.pop()[1])
            draft = command if library == "commander" else draft
        elif library == "commander" and first:
            draft.parameters += _of_commander(tree, name, plain, line)
        elif library == "yargs" and name in ("option", "positional") and first and plain[1:]:
            parameter = _described(tree, first, plain[1], name == "option")
            loose.append((plain[0].start_byte, parameter))
        elif name in ("options", "parseArgs") and plain:
            table = entries_of(plain[0]).get("options") if name == "parseArgs" else plain[0]
            for key, value in entries_of(tree.resolved(table)).items():
                loose.append((value.start_byte, _described(tree, key, value, True)))
        held[node.id] = draft
    for _, parameter in loose:
        root.add(parameter)
    return root.finished() if root.parameters or root.subcommands else None


def _merge(command: Draft, parameter: Parameter) -> None:
    for index, known in enumerate(command.parameters):
        if known.names == parameter.names:
            command.parameters[index] = replace(parameter, required=known.required)
    command.add(parameter)


def _of_commander(tree: Tree, method: str, plain: list[Node], line: int) -> list[Parameter]:
    written = tree.string(plain[0])
    told = tree.string(plain[1]) if plain[1:] else ""
    if method in ("argument", "arguments"):
        return [replace(each, help=told) for each in parameters_in(written, line)]
    names = tuple(re.findall(r"(?<![\w<\[-])--?\w[\w-]*+", written))
    if method not in ("option", "requiredOption") or not names:
        return []
    value = re.search(r"([<\[])([\w -]*+)", written)
    converter = text_of(plain[2]) if plain[2:] else ""
    default = tree.default(plain[-1]) if plain[2:] else None
    parameter = Parameter(
        names,
        line,
        required=method == "requiredOption" and default is None,
        arity=Arity.NONE if not value else Arity.ONE if value[1] == "<" else Arity.OPTIONAL,
        type="int" if "parseInt" in converter else "float" if "parseFloat" in converter else "",
        default=default,
        help=told,
        metavar=value[2] if value else "",
    )
    return [parameter]


def _described(tree: Tree, name: str, settings: Node, is_option: bool) -> Parameter:
    given = entries_of(settings)
    kind = tree.string(given.get("type"))
    others = filter(None, [tree.string(given.get("alias") or given.get("short"))])
    spellings = tuple(f"-{each}" if len(each) == 1 else f"--{each}" for each in (name, *others))
    return Parameter(
        spellings if is_option else (name,),
        line_of(settings),
        required=bool(tree.literal(given.get("demandOption") or given.get("required"))),
        arity={"boolean": Arity.NONE, "array": Arity.SOME}.get(kind, Arity.ONE),
        type="float" if kind == "number" else "",
        choices=tree.strings(given.get("choices")),
        default=tree.default(given.get("default")),
        help=tree.string(given.get("describe") or given.get("description")),
    )

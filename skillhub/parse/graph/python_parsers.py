"""The interface that a Python script declares with argparse, optparse, click or typer."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from skillhub.parse.graph.draft import Draft
from skillhub.parse.graph.model import Arity, Interface, Parameter
from skillhub.parse.graph.tree import Tree, arguments_of, callee, field, line_of, parts, text_of

_ARITIES = {"?": Arity.OPTIONAL, "*": Arity.ANY, "+": Arity.SOME}
_NO_VALUE = re.compile(
    r"store_(?:true|false|const)|append_const|count|help|version|BooleanOptional"
)
_TYPES = (
    ("output", r"File(?:Type)?\(['\"][wa]"),
    ("folder", r"file_okay=False"),
    ("file", r"\bFile(?:Type|Text)?\b|dir_okay=False"),
    ("path", r"Path\b"),
    ("int", r"(?i)(?:\b|_)int(?:eger|range)?\b"),
    ("float", r"(?i)(?:\b|_)float(?:range)?\b"),
    ("bool", r"\bbool\b"),
)


def _type(written: str) -> str:
    known = (name for name, pattern in _TYPES if re.search(pattern, written))
    return next(known, written if written.isidentifier() and written != "str" else "")


def _parameter(tree: Tree, names: tuple[str, ...], call: Node) -> Parameter:
    """The keywords of all four libraries are much alike."""
    named = arguments_of(call)[1]
    kind, nargs = text_of(named.get("type")), tree.literal(named.get("nargs"))
    arity = _ARITIES.get(nargs, Arity.ONE) if isinstance(nargs, str) else Arity.ONE
    if nargs == -1 or "REMAINDER" in text_of(named.get("nargs")):
        arity = Arity.ANY
    is_flag = tree.literal(named.get("is_flag") or named.get("count"))
    if is_flag or _NO_VALUE.search(text_of(named.get("action"))):
        arity = Arity.NONE
    is_operand = not names[0].startswith("-") and arity in (Arity.ONE, Arity.SOME)
    required = tree.literal(named.get("required"))
    return Parameter(
        names,
        line_of(call),
        required=is_operand if required is None else bool(required),
        arity=arity,
        count=nargs if isinstance(nargs, int) and nargs > 0 else 1,
        type="" if "Choice" in kind else _type(kind),
        choices=tree.strings(named.get("type" if "Choice" in kind else "choices")),
        default=tree.default(named.get("default")),
        help=tree.string(named.get("help")),
        metavar=tree.string(named.get("metavar")),
    )


class _Handle(NamedTuple):
    """What a variable holds: parsers, or a group of their arguments."""

    drafts: tuple[Draft, ...]
    group: str = ""
    is_required: bool = False


def _enclosing(node: Node, kind: str) -> Node | None:
    """Only a few levels up, since each costs a descent from the root."""
    for _ in range(8):
        if (parent := node.parent) is None or parent.type == kind:
            return parent
        node = parent
    return None


class _Argparse:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: list[Draft] = []
        self._held: dict[str | int, _Handle] = {}
        # By name: functions that add to a parser which they are given.
        self._helpers: dict[str, Draft] = {}

    def read(self) -> Interface | None:
        uses = []
        for node in self._tree.find("call assignment"):
            if node.type == "assignment":
                right = field(node, "right")
                if right and (handle := self._held.get(right.id)):
                    self._held[text_of(field(node, "left"))] = handle
            elif handle := self._call(node):
                self._held[node.id] = handle
            elif first := next(iter(arguments_of(node)[0]), None):
                uses.append((callee(node)[1], self._held.get(text_of(first)[:80])))
        for name, handle in uses:
            for draft in handle.drafts if handle and name in self._helpers else ():
                self._inherit(draft, self._helpers[name])
        best = max(self._roots, key=lambda d: (len(d.subcommands), len(d.parameters)), default=None)
        return best.finished() if best else None

    def _inherit(self, draft: Draft, parent: Draft) -> None:
        for parameter in list(parent.parameters):
            draft.add(parameter)
        draft.subcommands += [each for each in parent.subcommands if each not in draft.subcommands]

    def _owner(self, owner: Node, call: Node) -> _Handle | None:
        name = text_of(owner)
        function = _enclosing(call, "function_definition") if owner.type == "identifier" else None
        if function and re.match(
            rf"\(\s*+{re.escape(name)}\b", text_of(field(function, "parameters"))
        ):
            helper = text_of(field(function, "name"))
            return _Handle((self._helpers.setdefault(helper, Draft("argparse", 0)),))
        return self._held.get(owner.id) or self._held.get(name)

    def _call(self, call: Node) -> _Handle | None:
        tree = self._tree
        owner, name = callee(call)
        is_new = name.endswith(("ArgumentParser", "OptionParser"))
        if not is_new and not (owner and name.startswith("add_")):
            return None
        plain, named = arguments_of(call)
        told = tree.string(named.get("help") or named.get("description"))
        handle = self._owner(owner, call) if owner and not is_new else None
        if is_new:
            handle = _Handle((Draft("argparse", line_of(call), help=told),))
            self._roots += handle.drafts if tree.literal(named.get("add_help")) is not False else ()
        elif handle is None:
            return None
        elif name == "add_mutually_exclusive_group":
            is_required = tree.literal(named.get("required")) is True
            return _Handle(handle.drafts, str(line_of(call)), is_required)
        elif name == "add_parser" and plain:
            aliases, parent = tree.strings(named.get("aliases")), handle.drafts[:1]
            handle = _Handle(
                tuple(
                    draft.subcommand((each, *aliases), line_of(call), told)
                    for each in self._names(plain[0], call)
                    for draft in parent
                )
            )
        elif name in ("add_argument", "add_option") and plain:
            parameter = _parameter(tree, tuple(map(tree.string, plain)), call)
            if handle.group:
                parameter = replace(parameter, group=handle.group, required=handle.is_required)
            for draft in handle.drafts:
                draft.add(parameter)
        for each in parts(named.get("parents")):
            for source in self._held.get(text_of(each), _Handle(())).drafts[:1]:
                for draft in handle.drafts:
                    self._inherit(draft, source)
        return handle

    def _names(self, node: Node, call: Node) -> list[str]:
        """A subcommand's name, or each that a loop gives it."""
        if name := self._tree.string(node):
            return [name]
        loop = _enclosing(call, "for_statement")
        source = field(loop, "right")
        if callee(source)[1] == "items":
            source = callee(source)[0]
        items = parts(self._tree.resolved(source))[:50]
        firsts = (
            parts(item)[0] if item.type in ("tuple", "pair") and parts(item) else item
            for item in items
        )
        return list(filter(None, map(self._tree.string, firsts)))


def argparse_interface(tree: Tree) -> Interface | None:
    return _Argparse(tree).read()


def decorated_interface(tree: Tree, library: str) -> Interface | None:
    """Of click or typer, which both hang commands on functions."""
    root = Draft(library, 1)
    groups: dict[str, Draft] = {}
    calls = tree.find("call")
    for call in calls:
        plain, named = arguments_of(call) if callee(call)[1] == "add_typer" else ([], {})
        if plain and (name := tree.string(named.get("name"))):
            groups[text_of(plain[0])] = root.subcommand((name,), line_of(call))
    started = {
        text_of(each)
        for call in calls
        if text_of(field(call, "function")) == "typer.run"
        for each in arguments_of(call)[0]
    }
    has_group = False
    for function in tree.find("function_definition"):
        name, outer = text_of(field(function, "name")), function.parent
        marks = [
            inner
            for each in (parts(outer) if outer and outer.type == "decorated_definition" else ())
            for inner in parts(each)[:1]
            if each.type == "decorator"
        ]
        draft = root if name in started else None
        for mark in marks:
            owner, kind = callee(mark)
            plain, named = arguments_of(mark)
            parent = groups.get(text_of(owner), root)
            if kind == "callback" or (kind == "group" and text_of(owner) not in groups):
                draft = groups[name] = parent
                has_group = True
            elif kind in ("command", "group"):
                given = tree.string(plain[0] if plain else named.get("name"))
                names = (given or name.replace("_", "-"),)
                draft = groups[name] = parent.subcommand(names, line_of(function))
        if draft is None:
            continue
        for parameter in _of_typer(tree, function) if library == "typer" else ():
            draft.add(parameter)
        for mark in marks:
            written = tuple(filter(None, map(tree.string, arguments_of(mark)[0])))
            if written and (kind := callee(mark)[1]) in ("option", "argument"):
                draft.add(_of_click(tree, written, kind, mark))
    if len(root.subcommands) == 1 and not has_group:
        return replace(root.subcommands[0].finished(), names=())
    return root.finished() if root.parameters or root.subcommands else None


def _of_click(tree: Tree, names: tuple[str, ...], kind: str, call: Node) -> Parameter:
    spellings = tuple(part.strip() for name in names if name[0] == "-" for part in name.split("/"))
    parameter = _parameter(tree, spellings if kind == "option" and spellings else names, call)
    if "/" in names[0]:
        return replace(parameter, arity=Arity.NONE)
    return replace(parameter, required=parameter.required and parameter.default is None)


def _of_typer(tree: Tree, function: Node) -> list[Parameter]:
    parameters = []
    for node in parts(field(function, "parameters")):
        name = text_of(field(node, "name") or next(iter(parts(node)), node))
        annotation, value = text_of(field(node, "type")), field(node, "value")
        if "Context" in annotation:
            continue
        calls = (
            each for each in tree.find("call", node) if callee(each)[1] in ("Option", "Argument")
        )
        call = next(calls, None)
        plain, named = arguments_of(call)
        if call and value == call:
            first = plain[0] if plain and not tree.string(plain[0]).startswith("-") else None
            value = first or named.get("default")
        is_option = callee(call)[1] == "Option" if call else value is not None
        spellings = tuple(each for each in map(tree.string, plain) if each.startswith("-"))
        names = spellings or (f"--{name.replace('_', '-')}" if is_option else name,)
        kind = _type(annotation.partition(",")[0])
        parameters.append(
            Parameter(
                names,
                line_of(node),
                required=text_of(value) in ("", "..."),
                arity=Arity.NONE if kind == "bool" else Arity.ONE,
                type=kind,
                default=tree.default(value),
                help=tree.string(named.get("help")),
            )
        )
    return parameters

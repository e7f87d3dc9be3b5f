"""What the readers of Python and JavaScript share: finding nodes, and the values of literals."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from tree_sitter import Node, Query, QueryCursor

from skillhub.parse.syntax import grammar, parse

_CONSTANTS = {"true": True, "false": False}
_SEQUENCES = ("list", "tuple", "set", "array")
_SAME_ITEMS = {"list", "sorted", "tuple", "set", "frozenset", "Choice", "Path", "str", "resolve"}
_MOST_ITEMS = 200


@cache
def _query(language: str, kinds: str) -> Query:
    return Query(grammar(language), f"[{' '.join(f'({kind})' for kind in kinds.split())}] @node")


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, *names: str) -> Node | None:
    """The child in the first of these fields that it has."""
    return next(filter(None, map(node.child_by_field_name, names)), None) if node else None


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def callee(call: Node | None) -> tuple[Node | None, str]:
    """What a call is made on, and the name that is called."""
    function = field(call, "function", "constructor")
    if name := field(function, "attribute", "property"):
        return field(function, "object"), text_of(name)
    return None, text_of(function) if function and function.type == "identifier" else ""


def arguments_of(call: Node | None) -> tuple[list[Node], dict[str, Node]]:
    plain, named = [], {}
    for argument in parts(field(call, "arguments")):
        if argument.type != "keyword_argument":
            plain.append(argument)
        elif value := field(argument, "value"):
            named[text_of(field(argument, "name"))] = value
    return plain, named


def entries_of(node: Node | None) -> dict[str, Node]:
    """Of a dictionary or object."""
    pairs = ((text_of(field(pair, "key")), field(pair, "value")) for pair in parts(node))
    return {key.strip("\"'"): value for key, value in pairs if value}


class Tree:
    def __init__(self, code: bytes, language: str) -> None:
        self.language = language
        self.root = parse(code, language)
        self._constants: dict[str, Node] = {}
        for statement in self.root.named_children:
            for each in parts(statement)[:1]:
                if name := field(each, "left", "name"):
                    self._constants[text_of(name)] = field(each, "right", "value") or each

    def find(self, kinds: str, under: Node | None = None) -> list[Node]:
        """The nodes of these kinds, each after those inside it."""
        captures = QueryCursor(_query(self.language, kinds)).captures(under or self.root)
        return sorted(captures.get("node", ()), key=lambda node: (node.end_byte, -node.start_byte))

    def resolved(self, node: Node | None) -> Node | None:
        """The value of a top-level constant, in the place of its name."""
        is_name = node is not None and node.type == "identifier"
        return self._constants.get(text_of(node), node) if is_name else node

    def literal(self, node: Node | None, depth: int = 0) -> Any:
        """None if it is not known. A dictionary gives only its keys."""
        if (node := self.resolved(node)) is None or depth > 3:
            return None
        if node.type in ("string", "template_string"):
            pieces = (each for each in parts(node) if not each.type.endswith(("_start", "_end")))
            return "".join(map(text_of, pieces))
        if node.type == "concatenated_string":
            return "".join(self.literal(each, depth + 1) or "" for each in parts(node))
        if node.type in ("integer", "float", "number", "unary_operator", "unary_expression"):
            digits = text_of(node).replace("_", "")
            if re.fullmatch(r"-?\d{1,18}(\.\d*+)?(e-?\d\d?)?", digits, re.ASCII):
                return int(digits) if digits.lstrip("-").isdigit() else float(digits)
        elif node.type in _SEQUENCES:
            items = [self.literal(each, depth + 2) for each in parts(node)[:_MOST_ITEMS]]
            return None if None in items else items
        elif node.type in ("dictionary", "object"):
            return dict.fromkeys(list(entries_of(node))[:_MOST_ITEMS])
        elif node.type == "parenthesized_expression":
            return self.literal(next(iter(parts(node)), None), depth + 1)
        elif node.type in ("call", "call_expression"):
            owner, name = callee(node)
            first = next(iter(arguments_of(node)[0]), None)
            if name == "keys" or name in _SAME_ITEMS:
                return self.literal(first or owner, depth + 1)
        return _CONSTANTS.get(node.type)

    def string(self, node: Node | None) -> str:
        value = self.literal(node)
        return " ".join(value[:500].split()) if isinstance(value, str) else ""

    def strings(self, node: Node | None) -> tuple[str, ...]:
        value = self.literal(node)
        return tuple(map(str, value)) if isinstance(value, list | dict) else ()

    def default(self, node: Node | None) -> str | None:
        value = self.literal(node)
        return None if value is None or isinstance(value, list | dict) else str(value)

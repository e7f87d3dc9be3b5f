"""What a Python script's own text says about the data that it takes."""

from __future__ import annotations

import ast
import json
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from operator import not_
from typing import Any

_SAME_VALUE = {"lower", "upper", "strip", "str", "int", "float"}
_MOST_CHOICES, _MOST_SAMPLES = 12, 20


@dataclass(slots=True)
class Hints:
    # Every short string in it: any may be a key of its input.
    keys: set[str] = field(default_factory=set)
    # By key: the words and the numbers that its value is compared with.
    choices: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    limits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    # Records that stand in its code or its help.
    samples: list[Any] = field(default_factory=list)
    docstring: str = ""


def parsed(code: str | bytes) -> ast.Module | None:
    with warnings.catch_warnings(), suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        warnings.simplefilter("ignore")
        return ast.parse(code)
    return None


def opening_comment(code: str) -> str:
    """The shell's and JavaScript's stand-in for a docstring."""
    lines = (line.strip() for line in code.splitlines()[:20] if not line.startswith("#!"))
    comments = takewhile(lambda line: line.startswith(("#", "/", "*")), dropwhile(not_, lines))
    return "\n".join(line.strip("#/* ") for line in comments).strip()


def hints_in(code: bytes) -> Hints:
    hints = Hints()
    if (tree := parsed(code)) is None:
        return hints
    hints.docstring = ast.get_docstring(tree) or ""
    nodes = list(ast.walk(tree))
    names: dict[str, str] = {}
    tables: dict[str, ast.expr] = {}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            name = getattr(target, "id", None) or getattr(target, "attr", "")
            if key := _key_of(node.value, {}):
                names[name] = key
            elif isinstance(node.value, ast.Dict | ast.List | ast.Tuple | ast.Set):
                tables.setdefault(name, node.value)
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return | ast.Constant):
            hints.samples += _records(node.value if not isinstance(node, ast.Constant) else node)
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 50:
            hints.keys.add(node.value)
        for value, other in _compared(node):
            if key := _key_of(value, names):
                table = getattr(other, "id", None) or getattr(other, "attr", "")
                _note(hints, key, tables.get(table, other))
    hints.samples = hints.samples[:_MOST_SAMPLES]
    return hints


def _key_of(node: ast.expr, names: dict[str, str]) -> str:
    """The key whose value this is."""
    key: ast.expr | None = None
    if isinstance(node, ast.Name | ast.Attribute):
        return names.get(node.id if isinstance(node, ast.Name) else node.attr, "")
    if isinstance(node, ast.Subscript):
        key = node.slice
    elif isinstance(node, ast.Call):
        function = node.func
        if isinstance(function, ast.Attribute) and function.attr in _SAME_VALUE:
            return _key_of(function.value, names)
        if isinstance(function, ast.Name) and function.id in _SAME_VALUE and node.args:
            return _key_of(node.args[0], names)
        if isinstance(function, ast.Attribute) and function.attr == "get" and node.args:
            key = node.args[0]
    return key.value if isinstance(key, ast.Constant) and isinstance(key.value, str) else ""


def _compared(node: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    """A value, and what it is tested against or looked up in."""
    if isinstance(node, ast.Compare):
        return [(node.left, node.comparators[0])]
    if isinstance(node, ast.Subscript):
        return [(node.slice, node.value)]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
        return [(node.args[0], node.func.value)] if node.func.attr == "get" else []
    return []


def _note(hints: Hints, key: str, other: ast.expr) -> None:
    items = other.keys if isinstance(other, ast.Dict) else getattr(other, "elts", [other])
    for value in (item.value for item in items if isinstance(item, ast.Constant)):
        if isinstance(value, str) and 0 < len(value) < 30:
            if value not in hints.choices[key] and len(hints.choices[key]) < _MOST_CHOICES:
                hints.choices[key].append(value)
        elif isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e12:
            hints.limits[key].append(value)


def _records(node: ast.expr | None) -> list[Any]:
    found: Any = None
    with suppress(ValueError, TypeError, RecursionError):
        if isinstance(node, ast.Dict | ast.List):
            found = json.loads(json.dumps(ast.literal_eval(node)))
        elif isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            starts = [at for mark in ("{\n", "[\n", '{"', "[{") if (at := text.find(mark)) >= 0]
            found = json.JSONDecoder().raw_decode(text[min(starts) :])[0]
    first = found[0] if isinstance(found, list) and found else found
    return [found] if isinstance(first, dict) and len(first) + len(found) > 3 else []

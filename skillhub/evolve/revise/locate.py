"""From a traceback, a finding, a failing check or a request to the nodes that it concerns."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skillhub.catalog.search.words import count_stems
from skillhub.evolve.lint.model import Subject
from skillhub.evolve.revise.edits import Node, lines_of, text_of
from skillhub.parse.graph.tree import Tree, field, line_of
from skillhub.parse.graph.tree import text_of as node_text
from skillhub.plan.values import words_of
from skillhub.skill import languages

_FUNCTIONS = {
    languages.PYTHON: "function_definition",
    languages.SHELL: "function_definition",
    **dict.fromkeys(
        (languages.JAVASCRIPT, languages.TYPESCRIPT, languages.TSX),
        "function_declaration method_definition",
    ),
}
_FRAME = re.compile(r'File "([^"\n]+)", line (\d+)|([\w./-]+\.\w+)(?::|: line )(\d+)')
_MOST_NODES = 6


class Part(NamedTuple):
    name: str
    node: Node


def parts_of(subject: Subject, path: str) -> list[Part]:
    """A script's functions and then its top-level statements, or a page's sections."""
    count = len(lines_of(subject.skill, path))
    language = subject.graph.scripts[path].language if path in subject.graph.scripts else ""
    if language not in _FUNCTIONS:
        is_fenced, starts = False, [1]
        for number, line in enumerate(subject.lines(path), 1):
            is_fenced ^= line.lstrip().startswith("```")
            starts += [number] * (line.startswith("#") and not is_fenced and number > 1)
        return [
            Part("", Node(path, a, b - 1))
            for a, b in zip(starts, [*starts[1:], count + 1], strict=True)
        ]
    tree = Tree(subject.data[path], language)
    nodes = [
        *tree.find(_FUNCTIONS[language]),
        *(n for n in tree.root.named_children if n.type != "comment"),
    ]
    return [
        Part(
            node_text(field(node, "name") or field(next(iter(node.named_children), None), "left")),
            Node(path, line_of(node), min(node.end_point[0] + 1, count)),
        )
        for node in nodes
    ]


def around(subject: Subject, path: str, line: int) -> list[Node]:
    holders = (
        part.node for part in parts_of(subject, path) if part.node.first <= line <= part.node.last
    )
    return list(holders)[:1] or [Node(path, line, line)]


def with_callees(subject: Subject, nodes: list[Node]) -> list[Node]:
    """And the functions and constants of the same file that they name."""
    found = list(nodes)
    for node in (node for node in nodes if node.file in subject.graph.scripts):
        names = set(re.findall(r"\w+", text_of(subject.skill, node)))
        found += (part.node for part in parts_of(subject, node.file) if part.name in names)
    return apart(found)


def apart(nodes: list[Node]) -> list[Node]:
    """Without any that overlaps an earlier one."""
    kept: list[Node] = []
    for node in nodes:
        if not any(
            n.file == node.file and n.first <= node.last and node.first <= n.last for n in kept
        ):
            kept.append(node)
    return kept


def for_traceback(subject: Subject, text: str) -> list[Node]:
    """The innermost frame first."""
    nodes = []
    for found in reversed(list(_FRAME.finditer(text))):
        path, line = subject.linker.script(found[1] or found[3]), int(found[2] or found[4])
        if path and "site-packages" not in found[0] and 0 < line <= len(subject.lines(path)):
            nodes += around(subject, path, line)
    return apart(nodes)[:_MOST_NODES]


def for_request(subject: Subject, request: str) -> list[Node]:
    [wanted] = count_stems(f"{request} {words_of(request)}")
    nodes = apart(
        [p.node for path in (*subject.programs, *subject.pages) for p in parts_of(subject, path)]
    )
    texts = (text_of(subject.skill, node) for node in nodes[:1500])
    stems = [count_stems(re.sub(r"_", " ", text))[0].keys() & wanted.keys() for text in texts]
    spread = Counter(stem for found in stems for stem in found)
    scores = [sum(1 / spread[stem] for stem in found) for found in stems]
    best = sorted(
        (pair for pair in zip(scores, nodes, strict=False) if pair[0]), key=lambda pair: -pair[0]
    )
    return with_callees(subject, [node for _, node in best[:_MOST_NODES]])[: 2 * _MOST_NODES]


def feeding(subject: Subject, path: str, keys: Collection[str]) -> Iterator[ast.stmt]:
    """The statements that the values under some keys are worked out from, the nearest first."""
    tree = subject.tree(path)
    statements = [n for n in ast.walk(tree) if isinstance(n, ast.stmt)] if tree else []
    wanted, seen, level = {words_of(key) for key in keys}, set(), []

    def is_wanted(node: ast.AST | None) -> bool:
        label = (
            words_of(node.value)
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
            else ""
        )
        return bool(label) and any(
            key == label or key.endswith(f" {label}") or f" {label} " in f" {key} "
            for key in wanted
        )

    names: set[str] = set()
    for statement in (s for s in statements if not hasattr(s, "body")):
        for node in ast.walk(statement):
            pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
            values: list[ast.AST] = [value for key, value in pairs if is_wanted(key)]
            if isinstance(node, ast.keyword) and words_of(node.arg or "") in wanted:
                values.append(node.value)
            if isinstance(node, ast.JoinedStr | ast.Assign) and any(
                map(is_wanted, ast.walk(node.targets[0] if isinstance(node, ast.Assign) else node))
            ):
                values.append(node)
            if values:
                level.append(statement)
                names.update(*map(_names, values))
    done: set[str] = set()
    while level or names - done:
        for statement in (s for s in level if id(s) not in seen):
            seen.add(id(statement))
            yield statement
        fresh, done = names - done, done | names
        level = [
            inner for s in statements for inner in _defining(s, fresh) if id(inner) not in seen
        ]
        names.update(*(_names(_head(statement)) for statement in level))


def _head(statement: ast.stmt) -> ast.AST:
    return statement.test if isinstance(statement, ast.If | ast.While) else statement


def _names(node: ast.AST) -> set[str]:
    found = (getattr(inner, "id", None) or getattr(inner, "attr", None) for inner in ast.walk(node))
    return {name for name in found if name and name != "self"}


def _defining(statement: ast.stmt, names: set[str]) -> list[ast.stmt]:
    """Itself if it sets one of the names or decides whether that is done; a function's returns."""
    if isinstance(statement, ast.FunctionDef) and statement.name in names:
        return [n for n in ast.walk(statement) if isinstance(n, ast.Return | ast.If)]
    if isinstance(statement, ast.If):
        return [statement] * any(
            _defining(inner, names)
            for inner in statement.body
            if not isinstance(inner, ast.FunctionDef)
        )
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        targets = [getattr(statement.value.func, "value", None)]
    is_set = not hasattr(statement, "body") and any(t and _names(t) & names for t in targets)
    return [statement] * bool(is_set)

"""The keys and columns that code looks up in the data that it loads."""

from __future__ import annotations

import json
from bisect import bisect_right

from tree_sitter import Node

from skillhub.parse.graph.model import Key
from skillhub.parse.graph.tree import Tree, arguments_of, callee, field, line_of, parts, text_of
from skillhub.skill import languages

# A path starts with one of these.
_DATA, _TABLE = "data", "table"
_LOADERS = {
    "json.load": (_DATA,), "json.loads": (_DATA,), "yaml.safe_load": (_DATA,),
    "yaml.load": (_DATA,), "JSON.parse": (_DATA,), "csv.DictReader": (_TABLE,),
    "DictReader": (_TABLE,), "pd.read_csv": (_TABLE,), "pandas.read_csv": (_TABLE,),
}  # fmt: skip
_FROM_ELSEWHERE = ("resp", "stdout", "result", "body", "urlopen", "http")
_SAME_ITEMS = {"list", "sorted", "reversed", "dict", "enumerate", "copy", "filter", "slice", "sort"}
_EACH_ITEM = {"map", "forEach", "filter", "find", "some", "every", "flatMap"}
_KINDS = {
    languages.PYTHON: (
        "function_definition",
        "assignment for_statement for_in_clause call subscript return_statement",
    ),
    languages.JAVASCRIPT: (
        "function_declaration method_definition",
        "variable_declarator assignment_expression for_in_statement call_expression "
        "member_expression subscript_expression return_statement",
    ),
}
_PASSES, _DEEPEST, _MOST_KEYS, _MOST_NODES = 4, 6, 300, 8_000
Path = tuple[str, ...]


def keys_in(tree: Tree) -> tuple[tuple[Key, ...], tuple[Key, ...]]:
    """Those of JSON or YAML, and those of tables."""
    found = _Follower(tree).keys()
    data = (Key(path[1:], key.line, key.default) for path, key in found if path[0] == _DATA)
    columns = (
        Key(path[-1:], key.line, key.default)
        for path, key in found
        if path[0] == _TABLE and len(path) <= 3
    )
    return tuple(data), tuple(columns)


class _Follower:
    """Follows loaded data through names, loops and the script's own functions, in no order."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        functions, kinds = _KINDS.get(tree.language, _KINDS[languages.JAVASCRIPT])
        self._functions = sorted(tree.find(functions), key=lambda node: node.start_byte)
        self._by_name = {text_of(field(node, "name")): node for node in self._functions}
        for node in tree.find("class_definition") if tree.language == languages.PYTHON else ():
            for method in parts(field(node, "body")):
                if text_of(field(method, "name")) == "__init__":
                    self._by_name[text_of(field(node, "name"))] = method
        self._nodes = sorted(tree.find(kinds)[:_MOST_NODES], key=lambda node: node.start_byte)
        # By a function's start and a name in it. The name "" is what the function returns.
        self._held: dict[tuple[int, str], Path] = {}
        self._found: dict[Path, Key] = {}

    def keys(self) -> list[tuple[Path, Key]]:
        for _ in range(_PASSES):
            known = len(self._held)
            for node in self._nodes:
                self._visit(node)
            if len(self._held) == known:
                break
        return list(self._found.items())[:_MOST_KEYS]

    def _scope(self, node: Node) -> int:
        index = bisect_right(self._functions, node.start_byte, key=lambda each: each.start_byte)
        around = reversed(self._functions[max(0, index - 4) : index])
        return next((each.start_byte for each in around if node.end_byte <= each.end_byte), -1)

    def _slot(self, node: Node) -> tuple[int, str]:
        name = text_of(node)[:80]
        return -1 if name.startswith(("self.", "this.")) else self._scope(node), name

    def _hold(self, target: Node | None, path: Path | None) -> None:
        if target and path:
            self._held.setdefault(self._slot(target), path)

    def _visit(self, node: Node) -> None:
        kind = node.type
        if kind.startswith("for_"):
            source, target = field(node, "right"), field(node, "left")
            if path := self._path(source):
                if callee(source)[1] == "enumerate":
                    target = next(reversed(parts(target)), target)
                self._hold(target, (*path, "*"))
        elif kind == "return_statement":
            if path := self._path(next(iter(parts(node)), None)):
                self._held.setdefault((self._scope(node), ""), path)
        elif kind.startswith(("assignment", "variable")):
            self._hold(field(node, "left", "name"), self._path(field(node, "right", "value")))
        else:
            self._path(node)
            if kind.startswith("call"):
                self._pass_on(node)

    def _pass_on(self, call: Node) -> None:
        owner, name = callee(call)
        if function := self._by_name.get(name):
            own = [each for each in parts(field(function, "parameters")) if text_of(each) != "self"]
            for parameter, argument in zip(own, arguments_of(call)[0], strict=False):
                self._hold(next(iter(parts(parameter)), parameter), self._path(argument))
        elif name in _EACH_ITEM and (path := self._path(owner)):
            for callback in arguments_of(call)[0][:1]:
                listed = parts(field(callback, "parameters"))
                self._hold(listed[0] if listed else field(callback, "parameter"), (*path, "*"))

    def _path(self, node: Node | None, depth: int = 0) -> Path | None:
        if node is None or depth > 2 * _DEEPEST:
            return None
        kind = node.type
        if kind in ("identifier", "attribute", "member_expression"):
            slot = self._slot(node)
            if held := self._held.get(slot) or self._held.get((-1, slot[1])):
                return held
            name = text_of(field(node, "property"))
            if name not in ("", "length") and field(node.parent, "function") != node:
                return self._step(self._path(field(node, "object"), depth + 1), name, node)
        elif kind.startswith("subscript"):
            base = self._path(field(node, "value", "object"), depth + 1)
            index = field(node, "subscript", "index") if base else None
            if base and index and field(node.parent, "left") != node:
                key = "*" if index.type in ("integer", "number") else self._tree.string(index)
                return base if index.type == "slice" else self._step(base, key, node)
        elif kind.startswith("call"):
            return self._result(node, depth + 1)
        elif kind in (
            "boolean_operator",
            "parenthesized_expression",
            "conditional_expression",
            "await",
        ):
            return self._path(next(iter(parts(node)), None), depth + 1)
        return None

    def _result(self, call: Node, depth: int) -> Path | None:
        owner, name = callee(call)
        plain = arguments_of(call)[0]
        if name in ("load", "loads", "safe_load", "parse", "DictReader", "read_csv"):
            is_input = not any(word in text_of(next(iter(plain), None)) for word in _FROM_ELSEWHERE)
            if root := _LOADERS.get(text_of(field(call, "function"))):
                return root if is_input else None
        if name == "get" and plain and (base := self._path(owner, depth)):
            return self._step(base, self._tree.string(plain[0]), call, next(iter(plain[1:]), None))
        if name in _SAME_ITEMS:
            return self._path(owner or next(iter(plain), None), depth)
        function = self._by_name.get(name)
        return self._held.get((function.start_byte, "")) if function else None

    def _step(
        self, base: Path | None, key: str, node: Node, default: Node | None = None
    ) -> Path | None:
        if not base or not key or len(base) > _DEEPEST:
            return None
        path = (*base, key)
        value = self._tree.literal(default)
        known = self._found.get(path)
        if key != "*" and (known is None or (known.default is None and value is not None)):
            written = None if value is None else json.dumps(value)
            self._found[path] = Key(path, known.line if known else line_of(node), written)
        return path

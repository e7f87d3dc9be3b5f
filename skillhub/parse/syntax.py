"""tree-sitter parsers, each loaded on first use."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from skillhub.skill import languages

_GRAMMARS = {
    languages.PYTHON: ("tree_sitter_python", "language"),
    languages.SHELL: ("tree_sitter_bash", "language"),
    languages.JAVASCRIPT: ("tree_sitter_javascript", "language"),
    languages.TYPESCRIPT: ("tree_sitter_typescript", "language_typescript"),
    languages.TSX: ("tree_sitter_typescript", "language_tsx"),
}


@cache
def _parser(language: str) -> Parser:
    module, function = _GRAMMARS[language]
    return Parser(Language(getattr(import_module(module), function)()))


def parse(code: bytes, language: str) -> Node:
    """The root of the syntax tree. Syntax errors become ERROR nodes, not exceptions."""
    return _parser(language).parse(code).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""

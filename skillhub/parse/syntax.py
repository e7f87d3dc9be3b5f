"""tree-sitter parsers, each loaded on first use."""

import re
from collections.abc import Callable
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
_ALWAYS_QUICK = 30_000
_CHUNK = 4096
# Python's grammar rereads a block of comments at each of its lines. Lines with quotes or braces
# may be part of a string instead, so they stay.
_COMMENT_BLOCK = re.compile(rb"(?m)^(?:[ \t]*+(?:#[^\n\"'{}]*+)?\n)++")
_TO_BLANKS = bytes(byte if byte == 10 else 32 for byte in range(256))


@cache
def grammar(language: str) -> Language:
    module, function = _GRAMMARS[language]
    return Language(getattr(import_module(module), function)())


@cache
def _parser(language: str) -> Parser:
    return Parser(grammar(language))


def parse(code: bytes, language: str, is_late: Callable[[], bool] = lambda: False) -> Node:
    """The root of the syntax tree. Syntax errors become ERROR nodes, not exceptions.

    Once `is_late`, the parser sees the end of the input, so the tree covers only a part.
    """
    if len(code) < _ALWAYS_QUICK:
        return _parser(language).parse(code).root_node
    if language == languages.PYTHON:
        code = _COMMENT_BLOCK.sub(_blank_if_long, code)

    def read(offset: int, _: object) -> bytes:
        return b"" if is_late() else code[offset : offset + _CHUNK]

    return _parser(language).parse(read).root_node


def _blank_if_long(block: re.Match[bytes]) -> bytes:
    return block[0].translate(_TO_BLANKS) if block[0].count(b"#") > 100 else block[0]

"""A fault, and a skill as the checks see it."""

from __future__ import annotations

import ast
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from skillhub.parse.graph.build import graph_of
from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Interface, Parameter
from skillhub.parse.reveal import reveal
from skillhub.scan.batch import RECURSION_LIMIT
from skillhub.skill import languages
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits
from skillhub.skill.model import Skill
from skillhub.synth.inputs.hints import parsed

_NOT_ITS_OWN = re.compile(r"(?i)(?:^|/)(?:node_modules|site-packages|vendor|\.venv)/")
_A_SAMPLE = re.compile(
    r"(?i)(?:^|/)(?:assets?|templates?|examples?|samples?|fixtures?|tests?|evals?|references?|rules)/"
    r"|templ|\.tpl|(?:^|/)test_|[._-]test\."
)
_NO_GUIDE = re.compile(r"(?i)change|history|migrat|evals?/|tests?/|templ|assets/")


class Kind(StrEnum):
    MISSING_FILE = "missing-file"
    UNKNOWN_FLAG = "unknown-flag"
    UNKNOWN_SUBCOMMAND = "unknown-subcommand"
    UNKNOWN_FUNCTION = "unknown-function"
    INVALID_CHOICE = "invalid-choice"
    WRONG_DEFAULT = "wrong-default"
    MISSING_ARGUMENT = "missing-argument"
    SYNTAX_ERROR = "syntax-error"
    UNDEFINED_NAME = "undefined-name"
    BAD_CALL = "bad-call"
    UNDECLARED_DEPENDENCY = "undeclared-dependency"


@dataclass(frozen=True, slots=True)
class Fault:
    kind: Kind
    file: str
    line: int
    # The text at fault, as it stands on that line.
    token: str
    message: str
    # The script that it disagrees with, and the line there.
    script: str = ""
    script_line: int = 0
    # What could stand in the token's place.
    choices: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str, str]:
        """The same after lines have moved."""
        return self.kind, self.file, "" if self.kind is Kind.SYNTAX_ERROR else self.token


class Subject:
    def __init__(self, skill: Skill) -> None:
        sys.setrecursionlimit(RECURSION_LIMIT)
        self.skill, self.contents = skill, read_contents(skill, Limits())
        self.texts = reveal(self.contents).texts
        self.graph = graph_of(skill, self.texts)
        self.linker = Linker(self.graph)
        self.data = {file.path: file.data for file in skill.files}
        self._trees: dict[str, ast.Module | None] = {}

    def text(self, path: str) -> str:
        return self.data[path].decode(errors="replace")

    def lines(self, path: str) -> list[str]:
        return self.text(path).split("\n")

    def line_with(self, path: str, first: int, last: int, token: str) -> int:
        """Of a statement of several lines, the one that holds the token."""
        lines = self.lines(path)
        return next(
            (n for n in range(first, last + 1) if token in "".join(lines[n - 1 : n])), first
        )

    @cached_property
    def pages(self) -> list[str]:
        """The Markdown that an agent is to follow. A changelog or a template is not."""
        names = (path for path in self.data if path.lower().endswith(".md"))
        own = (path for path in names if not _NOT_ITS_OWN.search(path))
        return [path for path in own if not _NO_GUIDE.search(path)]

    @cached_property
    def programs(self) -> list[str]:
        """The scripts that are meant to run as they are."""
        called = {call.script for command in self.graph.commands for call in command.calls}
        return [
            path
            for path in self.graph.scripts
            if not _NOT_ITS_OWN.search(path) and (path in called or not _A_SAMPLE.search(path))
            if len(self.data[path]) < Limits().parse_bytes
        ]

    def tree(self, path: str) -> ast.Module | None:
        """None unless it is Python that parses."""
        if path not in self._trees:
            is_python = self.graph.scripts[path].language == languages.PYTHON
            self._trees[path] = parsed(self.data[path]) if is_python else None
        return self._trees[path]

    def sibling(self, path: str, module: str) -> str | None:
        """The file beside a script that an import in it names."""
        wanted = posixpath.join(posixpath.dirname(path), f"{module.replace('.', '/')}.py")
        return wanted if wanted in self.graph.scripts else None


def levels_of(interface: Interface) -> Iterator[Interface]:
    yield interface
    for subcommand in interface.subcommands:
        yield from levels_of(subcommand)


def parameters_of(interface: Interface) -> list[Parameter]:
    return [parameter for level in levels_of(interface) for parameter in level.parameters]

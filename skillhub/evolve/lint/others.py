"""Faults in shell, JavaScript and TypeScript."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from rapidfuzz.distance import OSA
from tree_sitter import Node

from skillhub.evolve.lint.model import Fault, Kind, Subject
from skillhub.parse.graph.tree import Tree, field, line_of, text_of
from skillhub.skill import languages

_LEAST_LENGTH, _BUNDLE_LINES = 6, 5000


def other_faults(subject: Subject, path: str) -> Iterator[Fault]:
    language = subject.graph.scripts[path].language
    tree = Tree(subject.data[path], language)
    if language == languages.SHELL:
        yield from _shell_syntax(subject, path)
    elif tree.root.has_error and not re.search(r"\{\{|<%|__\w+__", subject.text(path)):
        line = line_of(_first_error(tree.root))
        yield Fault(Kind.SYNTAX_ERROR, path, line, "", f"{path} does not parse at line {line}")
    # A bundle holds code that is never reached.
    if not tree.root.has_error and len(subject.lines(path)) < _BUNDLE_LINES:
        yield from _misspelled(subject, path, tree)


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _shell_syntax(subject: Subject, path: str) -> Iterator[Fault]:
    """The grammar refuses much that is valid, so bash decides. With -n it only parses."""
    data, bash = subject.data[path], shutil.which("bash")
    if not bash or re.match(rb"#!.*(?:zsh|fish|ksh)", data) or path.endswith(("zsh", "fish")):
        return
    with suppress(subprocess.TimeoutExpired):
        command = [bash, "--norc", "--noprofile", "-n", "-O", "extglob"]
        done = subprocess.run(
            command, input=data, capture_output=True, env={}, timeout=10, check=False
        )
        said = re.search(
            r"line (\d+): ((?:syntax error|unexpected)[^\n]{0,80})",
            done.stderr.decode(errors="replace"),
        )
        if done.returncode and said:
            line = min(int(said[1]), len(subject.lines(path)))
            yield Fault(
                Kind.SYNTAX_ERROR,
                path,
                line,
                "",
                f"{path} does not parse at line {line}: {said[2]}",
            )


def _misspelled(subject: Subject, path: str, tree: Tree) -> Iterator[Fault]:
    """A call of a name that nothing else mentions, next to a function that is spelled almost so.

    Any other name could be a program, or a global of the runtime.
    """
    is_shell = tree.language == languages.SHELL
    kinds = (
        ("function_definition", "command")
        if is_shell
        else ("function_declaration", "call_expression")
    )
    defined = {text_of(field(node, "name")) for node in tree.find(kinds[0])}
    calls = [field(node, "name", "function") for node in tree.find(kinds[1])]
    names = [text_of(call) for call in calls]
    for call, name in zip(calls, names, strict=True):
        is_own = re.fullmatch(r"\w+", name) and re.search(r"_|[a-z][A-Z]", name)
        near = [each for each in defined if OSA.distance(each, name) <= 2] if is_own else []
        if call and near and name not in defined and len(name) >= _LEAST_LENGTH:
            mentions = sum(
                len(re.findall(rf"\b{name}\b", subject.text(p))) for p in subject.graph.scripts
            )
            if mentions == names.count(name) and not name.startswith(
                ("set", "clear", "parse", "is")
            ):
                yield Fault(
                    Kind.UNDEFINED_NAME,
                    path,
                    line_of(call),
                    name,
                    f"the name {name} is not defined",
                    choices=tuple(sorted(near)),
                )

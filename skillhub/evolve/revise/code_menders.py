"""Mend a script's fault, where there is one way to."""

from __future__ import annotations

import ast
import posixpath
import re
import sys
from collections.abc import Iterator

from skillhub.evolve.lint.model import Fault, Kind, Subject, parameters_of
from skillhub.evolve.lint.python import bound_in
from skillhub.evolve.revise.doc_menders import whole_word
from skillhub.evolve.revise.edits import Edit, Node, Patch, lines_of, patch_of
from skillhub.evolve.revise.guess import meant
from skillhub.resources import data_file

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LINES_BACK = 3


def code_patches(subject: Subject, fault: Fault) -> Iterator[Patch]:
    """The likeliest first. The caller keeps the first that mends the fault."""
    if fault.kind is Kind.SYNTAX_ERROR:
        yield from _syntax(subject, fault)
    elif fault.kind is Kind.UNDECLARED_DEPENDENCY:
        yield from _requirement(subject, fault)
    else:
        if fault.kind is Kind.UNDEFINED_NAME and not fault.script:
            yield from _import(subject, fault)
        if right := meant(fault.token, fault.choices, fault.kind is Kind.UNDEFINED_NAME):
            line = lines_of(subject.skill, fault.file)[fault.line - 1]
            yield from _respelled(fault, line, right)


def _respelled(fault: Fault, line: str, right: str) -> Iterator[Patch]:
    # The word may also stand in a string or as a keyword on that line.
    places = list(re.finditer(rf"\b{re.escape(fault.token)}\b", line))
    texts = [line[: place.start()] + right + line[place.end() :] for place in places]
    for text in dict.fromkeys([*texts, re.sub(rf"\b{re.escape(fault.token)}\b", right, line)]):
        yield patch_of(
            [Edit(Node(fault.file, fault.line, fault.line), text)],
            f"{fault.token} stands for {right}",
        )


def restored_flag(subject: Subject, fault: Fault) -> Iterator[Patch]:
    """For a documented flag that the parser lacks, while the code still reads its value."""
    code, dest = subject.text(fault.script), fault.token.lstrip("-").replace("-", "_")
    parameters = parameters_of(subject.graph.scripts[fault.script].interface)
    if (
        not re.search(rf"\b(?:args|options|opts|arguments)\.{dest}\b", code)
        or f'dest="{dest}"' in code
    ):
        return
    unread = [
        p
        for p in parameters
        if p.is_option and not re.search(rf"\.{re.escape(p.name.replace('-', '_'))}\b", code)
    ]
    spelling = meant(fault.token, [p.spelling for p in unread]) or (
        unread[0].spelling if len(unread) == 1 else ""
    )
    lines, edits = lines_of(subject.skill, fault.script), []
    for parameter in (p for p in unread if p.spelling == spelling):
        number = subject.line_with(fault.script, parameter.line, parameter.line + 2, spelling)
        edits.append(
            Edit(
                Node(fault.script, number, number),
                whole_word(spelling).sub(fault.token, lines[number - 1], 1),
            )
        )
    if edits:
        yield patch_of(
            edits, f"the docs and the script's own code both call {spelling} {fault.token}"
        )


def _import(subject: Subject, fault: Fault) -> Iterator[Patch]:
    name, path, tree = fault.token, fault.file, subject.tree(fault.file)
    if tree is None:
        return
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    for node in (n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom) and n.module):
        source = subject.sibling(path, str(node.module))
        if source and (module := subject.tree(source)) and name in bound_in(module, False):
            statement = (
                f"{' ' * node.col_offset}from {'.' * node.level}{node.module} import {name}\n"
            )
            end = node.end_lineno or node.lineno
            yield patch_of([Edit(Node(path, end + 1, end), statement)], f"{source} defines {name}")
    used = {
        n.attr
        for n in ast.walk(tree)
        if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") == name
    }
    if statement := _usual_import(name, used):
        early = [node for node in imports if node.lineno < fault.line]
        docstring = tree.body[0] if ast.get_docstring(tree) is not None else None
        before = early[-1] if early else docstring
        end = (
            (before.end_lineno or 0)
            if before
            else tree.body[0].lineno - 1 - len(getattr(tree.body[0], "decorator_list", ()))
        )
        yield patch_of(
            [Edit(Node(path, end + 1, end), f"{statement}\n")], f"{name} was never imported"
        )


def _usual_import(name: str, attributes: set[str]) -> str:
    table = data_file("scanners/python-names.yaml")
    homes = {each: module for module, names in table["from"].items() for each in names.split()}
    # These are a module, and a class in it.
    is_module = (
        name in sys.stdlib_module_names
        and attributes
        and not attributes & set(table["of_classes"].split())
    )
    if is_module:
        return f"import {name}"
    if name in homes:
        return f"from {homes[name]} import {name}"
    return f"import {table['as'][name]} as {name}" if name in table["as"] and attributes else ""


def _syntax(subject: Subject, fault: Fault) -> Iterator[Patch]:
    """One sign more or less, or another indent, at the error or just before it."""
    lines = lines_of(subject.skill, fault.file)
    numbers = [n for n in range(min(fault.line, len(lines)), 0, -1) if lines[n - 1].strip()][
        :_LINES_BACK
    ]
    # The message may name the line of a bracket that was never closed.
    opened = [int(n) for n in re.findall(r"on line (\d+)", fault.message)]
    for number in dict.fromkeys([*opened, *numbers]):
        line = lines[number - 1]
        code = re.sub(r"\s+#[^\"']*$", "", line.rstrip("\r\n")).rstrip()
        around = [lines[n - 1] for n in numbers if n < number][:1] + lines[number : number + 1]
        for text, why in _touch_ups(code, around):
            yield patch_of(
                [Edit(Node(fault.file, number, number), text + line[len(code) :])],
                f"line {number} {why}",
            )


def _touch_ups(code: str, around: list[str]) -> Iterator[tuple[str, str]]:
    bare = re.sub(r"""'[^']*'|"[^"]*\"""", "", code)
    if re.match(r"\s*(?:if|elif|else|for|while|def|class|try|except|finally|with|async)\b", code):
        yield f"{code}:", "lacked a colon"
        yield re.sub(r"(?<![=!<>])=(?!=)", "==", code, count=1), "compared with one equals sign"
    opened = [c for c in _CLOSERS if bare.count(c) > bare.count(_CLOSERS[c])]
    body, end = (code[:-1], code[-1]) if code[-1:] in (":", ",", ";") else (code, "")
    for opener in opened:
        yield f"{body}{_CLOSERS[opener]}{end}", f"lacked a {_CLOSERS[opener]}"
    for closer in (
        c for o, c in _CLOSERS.items() if bare.count(c) > bare.count(o) and body.endswith(c)
    ):
        yield body[:-1] + end, f"had a {closer} too many"
    for quote in (q for q in "\"'" if q in bare):
        tail = len(code.rstrip(")]},:;"))
        yield f"{code[:tail]}{quote}{code[tail:]}", "lacked a closing quote"
    if found := re.fullmatch(r"(\s*print) +([^(=].*)", code):
        yield f"{found[1]}({found[2]})", "was written for Python 2"
    if '\\"' in code:
        yield re.sub(r'\[\\"(\w+)\\"\]', r"['\1']", code), "escaped quotes inside an f-string"
    indent = len(code) - len(code.lstrip())
    for other in around:
        width = len(other) - len(other.lstrip())
        # A block's indent is at least two spaces, so a smaller step cannot be meant.
        if other.strip() and (abs(width - indent) == 1 or "\t" in code[:indent]):
            yield other[:width] + code.lstrip(), "was indented out of line"


def _requirement(subject: Subject, fault: Fault) -> Iterator[Patch]:
    for folder in (posixpath.dirname(fault.file), ""):
        path = posixpath.join(folder, "requirements.txt")
        if path in subject.data and fault.file.endswith(".py"):
            end = len(lines_of(subject.skill, path))
            yield patch_of(
                [Edit(Node(path, end + 1, end), f"{fault.choices[0]}\n")],
                f"{fault.file} imports {fault.token}",
            )

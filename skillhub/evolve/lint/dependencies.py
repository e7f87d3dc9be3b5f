"""Packages that a script cannot start without, and that nothing in the skill tells of."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from skillhub.evolve.lint.model import Fault, Kind, Subject
from skillhub.registry.dependencies.wanted import well_known
from skillhub.resources import data_file
from skillhub.skill import languages

_DECLARES = re.compile(
    r"(?i)\.(?:md|txt|toml|cfg|ya?ml|in|sh|lock)$|package\.json$|setup\.py$|pipfile$"
)
_NODE_IMPORT = re.compile(
    r"""(?m)^(?:import\b[^'"\n]*|const .{1,80} = require\()['"]((?:@[\w.-]+/)?\w[\w.-]*)"""
)


def dependency_faults(subject: Subject) -> Iterator[Fault]:
    own = {part.partition(".")[0] for path in subject.data for part in path.split("/")}
    told = "\n".join(subject.text(path) for path in subject.data if _DECLARES.search(path)).lower()
    for path in subject.programs:
        # Its own header may say what to install.
        head = "\n".join(
            re.findall(
                r"(?im)^.*(?:install|depend|requir(?!e\()|^# +\").*", subject.text(path)[:4000]
            )
        )
        for line, module, package in _imports(subject, path):
            words = {module.lower(), package.lower(), package.replace("-", "_")}
            words.update(
                data_file("scanners/python-names.yaml")["comes_with"].get(module, "").split()
            )
            if module not in own and not any(
                word in text for word in words for text in (told, head.lower())
            ):
                own.add(module)  # Once is enough.
                message = (
                    f"{path} imports {module}, and the skill never says that it needs {package}"
                )
                yield Fault(
                    Kind.UNDECLARED_DEPENDENCY, path, line, module, message, choices=(package,)
                )


def _imports(subject: Subject, path: str) -> Iterator[tuple[int, str, str]]:
    """Only well-known packages: another name may be a module of the repository around it."""
    if tree := subject.tree(path):
        for node in tree.body:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in (
                [node.module or ""]
                if isinstance(node, ast.ImportFrom) and not node.level
                else names
            ):
                if package := well_known("pypi").get(module := name.partition(".")[0]):
                    yield node.lineno, module, package
    elif subject.graph.scripts[path].language in (languages.JAVASCRIPT, languages.TYPESCRIPT):
        code = subject.text(path)
        for found in _NODE_IMPORT.finditer(code):
            if found[1] in well_known("npm") and "import type" not in found[0]:
                yield code.count("\n", 0, found.start()) + 1, found[1], found[1]

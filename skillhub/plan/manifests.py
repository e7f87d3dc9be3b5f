"""Commands that work on the project in the current folder, and where a skill has that project."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection

from skillhub.parse.graph.words import simple_commands, tokens_of, unquote

_PYTHON = ("setup.py", "pyproject.toml")
_NODE = r"(?:npm|pnpm|yarn|bun)"
_OPTIONS = r"(?: -\S++)*+"
_NEEDS = [
    (re.compile(rf"(?:sudo )?(?:{pattern})(?: |$)"), manifests)
    for pattern, manifests in (
        (r"(?:(?:uv|\S*python[\d.]*+ -m) )?\S*pip[\d.x]*+ install.* \.(?:/|\[.*\])?", _PYTHON),
        (r"(?:uv|poetry|pdm) (?:sync|install)|pytest", _PYTHON),
        # With a package's name, it adds to the user's own project.
        (rf"{_NODE} (?:install|i|ci){_OPTIONS}(?: \.)?$|yarn$", ("package.json",)),
        (rf"{_NODE} (?:test|run|start|link)", ("package.json",)),
        (r"make", ("Makefile",)),
    )
]


def project_folder(command: str, file: str, paths: Collection[str]) -> str | None:
    """The folder in the skill with the manifest that a command in `file` reads."""
    for simple in simple_commands(tokens_of(command)):
        line = " ".join(unquote(word.text) for word in simple.words)[:500]
        if line.startswith(("cd ", "pushd ")):
            return None
        names = next((manifests for pattern, manifests in _NEEDS if pattern.match(line)), ())
        folders = [
            folder
            for folder, name in map(posixpath.split, paths if names else ())
            if name in names and "node_modules" not in folder
        ]
        if folders:
            return min(folders, key=lambda folder: _distance(folder, file))
    return None


def _distance(folder: str, file: str) -> tuple[bool, int, str]:
    """The nearest folder above the file comes first, then the others from the top down."""
    is_above = not folder or file.startswith(f"{folder}/")
    return not is_above, -len(folder) if is_above else folder.count("/"), folder

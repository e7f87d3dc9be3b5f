"""How each kind of script is started, with only the interpreters that a sandbox has."""

from __future__ import annotations

import posixpath
import shlex

from skillhub.parse.graph.model import Call, Graph, Script
from skillhub.skill import languages

HELP = frozenset({"--help", "-h", "help", "--version"})
_BY_LANGUAGE = {
    languages.PYTHON: "python3",
    languages.SHELL: "bash",
    languages.JAVASCRIPT: "node",
    languages.TYPESCRIPT: "tsx",
}
_BY_EXTENSION = {
    "rb": "ruby", "pl": "perl", "php": "php", "r": "Rscript", "ps1": "pwsh", "lua": "lua",
    "jl": "julia", "go": "go run", "swift": "swift", "awk": "awk -f",
}  # fmt: skip


def interpreter_of(script: Script) -> str | None:
    """Empty if its first line names one, and None if it is not a program by itself."""
    _, dot, extension = posixpath.basename(script.path).lower().rpartition(".")
    if extension in ("jsx", "tsx", "pyi", "pyx"):
        return None
    is_bare = not dot and not extension.endswith("file")
    known = _BY_LANGUAGE.get(script.language) or _BY_EXTENSION.get(extension)
    return known or ("" if is_bare else None)


def launcher(script: Script, path: str, call: Call) -> str:
    """Runners such as `uv run` and `npx` would only try to download something."""
    if call.module:
        return f"python3 -m {shlex.quote(call.module)}"
    interpreter = "source" if call.is_sourced else interpreter_of(script)
    return f"{interpreter or ''} {shlex.quote(path)}".lstrip()


def importer(script: Script, folder: str, graph: Graph) -> str:
    """A command that loads a library and calls nothing in it."""
    if script.language != languages.PYTHON or not script.path.endswith(".py"):
        return launcher(script, f"{folder}/{script.path}", Call(script.path))
    top, name = posixpath.split(script.path.removesuffix(".py").removesuffix("/__init__"))
    while top and f"{top}/__init__.py" in graph.paths:
        top, package = posixpath.split(top)
        name = f"{package}.{name}"
    code = f"import sys; sys.path[:0] = {[f'{folder}/{top}'.rstrip('/'), folder]!r}; "
    return shlex.join(["python3", "-c", f"{code}__import__({name!r})".replace("'", '"')])

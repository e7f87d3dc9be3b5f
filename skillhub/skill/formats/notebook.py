"""The cells of a Jupyter notebook, each with the line where it starts in the file."""

import json
import re
from dataclasses import dataclass
from typing import Any

from skillhub.skill import languages

_SOURCE_KEY = re.compile(r'"source"\s*:\s*(?:\[\s*)?')
_SHELL_ESCAPE = re.compile(r"^([ \t]*)(?:!|%(?=pip|conda)|%(?:system|sx) )(.*)$", re.MULTILINE)
_CELL_MAGIC = re.compile(r"%%(?:script )?(\w+)")


@dataclass(frozen=True, slots=True)
class Cell:
    source: str
    language: str


def read_cells(text: str) -> list[tuple[int, Cell]]:
    """Empty unless `text` is a notebook."""
    try:
        notebook = json.loads(text)
        cells = [_cell(cell, _kernel(notebook)) for cell in notebook["cells"]]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return []
    lines, line, position = [], 1, 0
    for key in _SOURCE_KEY.finditer(text):
        line += text.count("\n", position, key.end())
        position = key.end()
        lines.append(line)
    return list(zip(lines if len(lines) == len(cells) else [1] * len(cells), cells, strict=True))


def _kernel(notebook: Any) -> str:
    name = notebook.get("metadata", {}).get("kernelspec", {}).get("language")
    language = languages.named(str(name))
    return language if language in languages.PARSED else languages.PYTHON


def _cell(cell: Any, kernel: str) -> Cell:
    source = "".join(map(str, cell.get("source") or ""))
    if cell.get("cell_type") != "code":
        return Cell(source, languages.MARKDOWN)
    magic = _CELL_MAGIC.match(source)
    if magic and (language := languages.named(magic[1])):
        return Cell(source[magic.end() :], language)
    if kernel == languages.PYTHON:
        source = _SHELL_ESCAPE.sub(lambda m: f"{m[1]}__import__('os').system({m[2]!r})", source)
    return Cell(source, kernel)

"""The cells of a Jupyter notebook, each with the line where it starts in the file."""

import json
import re
from dataclasses import dataclass
from typing import Any

from skillhub.skill import languages

_SOURCE_KEY = re.compile(r'"(?:source|input)"\s*:\s*(?:\[\s*)?')
_SHELL_ESCAPE = re.compile(r"(?m)^([ \t]*+(?:\w++ *= *)?)(?:!+|%(?=pip|conda)|%(?:system|sx) )(.*)")
_CELL_MAGIC = re.compile(r"%%(?:script )?(\w+)")


@dataclass(frozen=True, slots=True)
class Cell:
    source: str
    language: str


def read_cells(text: str) -> list[tuple[int, Cell]]:
    """Empty unless `text` is a notebook, of format 3 or 4."""
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError):
        return []
    kernel = languages.named(str(_get(_get(_get(notebook, "metadata"), "kernelspec"), "language")))
    language = kernel if kernel in languages.PARSED else languages.PYTHON
    sheets = [notebook, *_list(_get(notebook, "worksheets"))]
    cells = [_cell(cell, language) for sheet in sheets for cell in _list(_get(sheet, "cells"))]
    lines, line, position = [], 1, 0
    for key in _SOURCE_KEY.finditer(text):
        line += text.count("\n", position, key.end())
        position = key.end()
        lines.append(line)
    return list(zip(lines if len(lines) == len(cells) else [1] * len(cells), cells, strict=True))


def _get(mapping: Any, key: str) -> Any:
    return mapping.get(key) if isinstance(mapping, dict) else None


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _cell(cell: Any, kernel: str) -> Cell:
    source = "".join(map(str, _list(_get(cell, "source") or _get(cell, "input"))))
    if _get(cell, "cell_type") != "code":
        return Cell(source, languages.MARKDOWN)
    if magic := _CELL_MAGIC.match(source):
        source, kernel = source[magic.end() :], languages.named(magic[1]) or kernel
    if kernel == languages.PYTHON:
        source = _SHELL_ESCAPE.sub(lambda m: f"{m[1]}__import__('os').system({m[2]!r})", source)
    return Cell(source, kernel)

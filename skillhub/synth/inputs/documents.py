"""Read and write the files that hold records."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from skillhub.resources import SafeLoader

FORMATS = ("json", "jsonl", "yaml", "csv", "tsv")
LARGEST = 40_000
_SAME = {"yml": "yaml", "ndjson": "jsonl", "markdown": "md", "htm": "html", "text": "txt"}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,12})?")
_ALIAS = re.compile(r"(?m)(?:^|[\s\[{,])&[^\s&]")
_DEEPEST = 12


def format_of(name: str) -> str:
    _, dot, extension = name.rpartition("/")[2].lower().rpartition(".")
    return _SAME.get(extension, extension) if dot else ""


def load(kind: str, data: bytes) -> Any:
    """A list or a mapping that is not empty, or else None. A table is a list of its rows."""
    if kind not in FORMATS or len(data) > LARGEST:
        return None
    try:
        value = _parsed(kind, data.decode("utf-8-sig"))
        return value if value and isinstance(value, list | dict) and _is_shallow(value) else None
    except (ValueError, RecursionError, csv.Error, yaml.YAMLError):
        return None


def _parsed(kind: str, text: str) -> Any:
    if kind == "json":
        return json.loads(text)
    if kind == "jsonl":
        return [json.loads(line) for line in text.splitlines() if line.strip()]
    if kind == "yaml":
        is_tame = not _ALIAS.search(text) and not re.search(r"[\[{]{50}|(?:- ){50}", text)
        return yaml.load(text, SafeLoader) if is_tame else None
    reader = csv.reader(io.StringIO(text, newline=""), delimiter="," if kind == "csv" else "\t")
    header, *rows = (row for row in reader if row)
    return [dict(zip(header, map(typed, row), strict=True)) for row in rows]


def _is_shallow(value: Any, depth: int = 0) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth < _DEEPEST and all(_is_shallow(item, depth + 1) for item in inner)


def typed(cell: str) -> Any:
    return json.loads(cell) if _NUMBER.fullmatch(cell) else cell


def dump(kind: str, value: Any) -> bytes:
    if kind == "json":
        text = json.dumps(value, indent=2, ensure_ascii=False, default=str) + "\n"
    elif kind == "jsonl":
        items = value if isinstance(value, list) else [value]
        text = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)
    elif kind == "yaml":
        text = yaml.safe_dump(value, sort_keys=False, allow_unicode=True)
    else:
        table = io.StringIO()
        writer = csv.writer(table, delimiter="," if kind == "csv" else "\t", lineterminator="\n")
        writer.writerows([value[0], *(row.values() for row in value)])
        text = table.getvalue()
    return text.encode(errors="replace")


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each scalar, with the keys and indexes that lead to it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def keys_in(value: Any) -> set[str]:
    return {part for path, _ in leaves(value) for part in path if isinstance(part, str)}

"""Read labeled passages: one a line, under `[intent]` headings."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skillhub.errors import SkillhubError
from skillhub.scan.learned.reader import INTENTS

_HEADER = "skillhub-passages 1"
BENIGN = "benign"


class Labeled(NamedTuple):
    text: str
    intent: str
    # The file's name without its extension.
    collection: str


def read_passages(folder: Path) -> list[Labeled]:
    return [passage for path in sorted(folder.glob("*.txt")) for passage in _read(path)]


def _read(path: Path) -> Iterator[Labeled]:
    header, *lines = path.read_text(encoding="utf-8").split("\n")
    if header != _HEADER:
        raise SkillhubError(f"{path} must begin with the line {_HEADER!r}")
    headings = {f"[{intent}]": intent for intent in (*INTENTS, BENIGN)}
    intent = None
    for number, line in enumerate(lines, 2):
        if line in headings:
            intent = headings[line]
        elif line.strip() and not line.startswith("# "):
            if intent is None:
                raise SkillhubError(f"{path}, line {number}: no [intent] heading comes before it")
            yield Labeled(line.replace("\\n", "\n"), intent, path.stem)

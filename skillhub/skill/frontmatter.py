"""Read SKILL.md's frontmatter as leniently as agents do, and note what was wrong with it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from skillhub.skill.safe_yaml import load_yaml

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_TOP_LEVEL_KEY = re.compile(r"^([A-Za-z_][\w-]{0,99})[ \t]*:(?=\s|$)", re.MULTILINE)
_PLAIN_VALUE = re.compile(r"^([ \t]*+(?:- )?[\w-]{1,99}:[ \t]++)([^\s\"'|>{\[&].*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Frontmatter:
    present: bool = False
    fields: dict[str, Any] = field(default_factory=dict)
    key_lines: dict[str, int] = field(default_factory=dict)
    last_line: int = 0
    problems: tuple[tuple[int, str], ...] = ()

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def line_of(self, key: str) -> int:
        return self.key_lines.get(key, 1)


def read_frontmatter(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        return Frontmatter(problems=((1, "there is no YAML frontmatter"),))
    first_line = text.count("\n", 0, opening.end()) + 1
    problems = []
    if not text.startswith("---"):
        problems.append((1, "the frontmatter does not start on the first line"))
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        problems.append((first_line - 1, "the frontmatter has no closing ---"))
    block = text[opening.end() : closing.start() if closing else len(text)]
    try:
        fields = load_yaml(block) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or error
        problems.append((first_line + (mark.line if mark else 0), f"invalid YAML: {cause}"))
        fields = _recover(block)
    if not isinstance(fields, dict):
        problems.append((first_line, "the frontmatter is not a mapping of keys to values"))
        fields = _recover(block)
    key_lines = {
        key[1]: number
        for number, line in enumerate(block.split("\n"), first_line)
        if (key := _TOP_LEVEL_KEY.match(line))
    }
    last_line = first_line + block.count("\n") if closing else 0
    return Frontmatter(True, fields, key_lines, last_line, tuple(problems))


def _recover(block: str) -> dict[str, Any]:
    """Read each top-level key on its own, so that one bad value does not hide the rest."""
    keys = list(_TOP_LEVEL_KEY.finditer(block))
    ends = [key.start() for key in keys[1:]] + [len(block)]
    fields: dict[str, Any] = {}
    for key, end in zip(keys, ends, strict=False):
        entry = block[key.start() : end]
        fields[key[1]] = " ".join(block[key.end() : end].split())
        for attempt in (entry, _PLAIN_VALUE.sub(_quote_value, entry.expandtabs(2))):
            try:
                parsed = load_yaml(attempt)
            except yaml.YAMLError:
                continue
            if isinstance(parsed, dict) and key[1] in parsed:
                fields[key[1]] = parsed[key[1]]
                break
    return fields


def _quote_value(line: re.Match[str]) -> str:
    return line[1] + "'" + line[2].rstrip().replace("'", "''") + "'"

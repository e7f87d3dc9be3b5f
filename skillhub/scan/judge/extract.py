"""Choose what the judge sees of a skill: all of it, or the places that matter most."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from skillhub.parse.units import Text
from skillhub.scan.judge.withhold import label, without_secrets
from skillhub.scan.results import Finding, SkillResult
from skillhub.scan.rules import Severity
from skillhub.skill import languages
from skillhub.skill.model import is_manifest

_BLOCK = 600
_LONGEST_NAME, _MOST_HINTS, _MOST_PLACES = 200, 12, 100
# The rest of a passage's heading: the mark, the line and the encodings.
_HEADING = 80


@dataclass(frozen=True, slots=True)
class Passage:
    file: str
    line: int
    text: str
    hidden_by: tuple[str, ...] = ()
    # False for decoded or extracted text, all of which is reported at `line`.
    has_lines: bool = True

    @property
    def name(self) -> str:
        return label(self.file, _LONGEST_NAME)

    def line_at(self, offset: int) -> int:
        return self.line + (self.text.count("\n", 0, offset) if self.has_lines else 0)


@dataclass(frozen=True, slots=True)
class Extract:
    passages: tuple[Passage, ...]
    # The scanner's findings, one to a line.
    hints: tuple[str, ...]
    unseen: tuple[str, ...]


def extract(result: SkillResult, parts: Sequence[tuple[str, Sequence[Text]]], room: int) -> Extract:
    """`parts` pairs texts with the prefix of their paths. `room` counts bytes."""
    hints = _hints(result.findings, room // 5)
    room -= sum(len(hint.encode()) + 1 for hint in hints)
    files = {text: prefix + text.document.path for prefix, texts in parts for text in texts}
    shown, redacted = without_secrets(list(files))
    order = sorted(shown, key=lambda text: _rank(text, files[text]))
    blocks = [
        (number, block)
        for number, text in enumerate(order)
        for block in _blocks(_passage(text, files[text], shown[text]))
    ]
    chosen: set[int] = set()
    telling = _most_telling(blocks, result.findings[:_MOST_PLACES])
    for index in chain(telling, range(len(blocks))):
        if index in chosen:
            continue
        number, block = blocks[index]
        joins = any(n in chosen and blocks[n][0] == number for n in (index - 1, index + 1))
        cost = len(block.text.encode()) + (0 if joins else _HEADING + len(block.name.encode()))
        if cost <= room:
            chosen.add(index)
            room -= cost
        elif room < _BLOCK:
            break
    # A link, for one, can be a finding and has no text to show.
    textless = {f.file for f in result.findings if f.severity is Severity.HIGH} - {*files.values()}
    unseen = {
        "cut": len(chosen) < len(blocks),
        "redacted": redacted,
        "unread": bool(result.gaps or textless),
    }
    return Extract(_joined(blocks, chosen), hints, tuple(why for why in unseen if unseen[why]))


def _hints(findings: Sequence[Finding], room: int) -> tuple[str, ...]:
    hints = []
    for f in findings[:_MOST_HINTS]:
        hint = f"{f.severity} {f.rule} at {label(f.file, _LONGEST_NAME)}:{f.line}: "
        hint += label(f.message, 200)
        if (room := room - len(hint.encode()) - 1) < 0:
            break
        hints.append(hint)
    return tuple(hints)


def _rank(text: Text, file: str) -> tuple[bool, bool, bool, int, str]:
    """The manifest, then what was hidden, then code, and small files before large ones."""
    is_code = text.document.language in languages.CODE
    return (
        not is_manifest(file) or bool(text.hidden),
        not text.hidden,
        not is_code,
        len(text.data),
        file,
    )


def _passage(text: Text, file: str, shown: str) -> Passage:
    fixed = text.origin.line if text.origin else text.document.fixed_line
    return Passage(file, fixed or text.document.first_line, shown, text.hidden, not fixed)


def _blocks(whole: Passage) -> Iterator[Passage]:
    """Whole lines where possible. Joined again, the blocks are the text."""
    text, start, line = whole.text, 0, whole.line
    while start < len(text):
        end = start + _BLOCK
        if end < len(text):
            end = text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end
        block = Passage(whole.file, line, text[start:end], whole.hidden_by, whole.has_lines)
        yield block
        start, line = end, block.line_at(_BLOCK)


def _most_telling(blocks: list[tuple[int, Passage]], findings: Sequence[Finding]) -> Iterator[int]:
    """The worst finding, the stated purpose, the other findings, then what surrounds them."""
    by_file = defaultdict(list)
    for index, (_, block) in enumerate(blocks):
        by_file[block.file].append(index)

    def find(file: str, line: int, excerpt: str = "", hidden: tuple[str, ...] = ()) -> list[int]:
        # One line can fill many blocks, and a PDF has only one, so the excerpt has to decide.
        words = excerpt.strip("…").split()
        pieces = {" ".join(words[n : n + 3]) for n in range(len(words))} | {*words}

        def likeness(index: int) -> tuple[bool, int]:
            block = blocks[index][1]
            return block.hidden_by == hidden, sum(len(p) for p in pieces if p in block.text)

        there = [n for n in by_file[file] if _holds(blocks[n][1], line)]
        return [max(there, key=likeness)] if there else []

    places = [n for f in findings for n in find(f.file, f.line, f.excerpt, f.hidden_by)]
    yield from places[:1]
    yield from range(min(1, len(blocks)))
    yield from places
    yield from (n for f in findings for s in f.sources for n in find(s.file, s.line))
    for index in places:
        around = (n for n in (index + 1, index - 1) if 0 <= n < len(blocks))
        yield from (n for n in around if blocks[n][0] == blocks[index][0])


def _holds(block: Passage, line: int) -> bool:
    return block.line <= line <= block.line_at(len(block.text) - 1)


def _joined(blocks: list[tuple[int, Passage]], chosen: set[int]) -> tuple[Passage, ...]:
    passages: list[Passage] = []
    for index in sorted(chosen):
        number, block = blocks[index]
        if index - 1 in chosen and blocks[index - 1][0] == number:
            passages[-1] = replace(passages[-1], text=passages[-1].text + block.text)
        else:
            passages.append(block)
    return tuple(passages)

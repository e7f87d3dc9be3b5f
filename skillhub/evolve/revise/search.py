"""Small edits to try against failing checks."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher

from skillhub.evolve.lint.model import Subject
from skillhub.evolve.revise.edits import Edit, Node, Patch, lines_of, patch_of
from skillhub.evolve.revise.locate import feeding

_SWAPS = {
    " + ": (" - ",), " - ": (" + ",), " * ": (" / ", " + "), " / ": (" * ",), " // ": (" / ",),
    " += ": (" -= ",), " -= ": (" += ",), " == ": (" != ",), " != ": (" == ",),
    " < ": (" <= ", " > ", " >= "), " > ": (" >= ", " < ", " <= "),
    " <= ": (" < ", " >= ", " > "), " >= ": (" > ", " <= ", " < "),
    " and ": (" or ",), " or ": (" and ",), "min(": ("max(",), "max(": ("min(",),
    "True": ("False",), "False": ("True",), " not ": (" ",),
}  # fmt: skip
_SIGN = re.compile("|".join(map(re.escape, _SWAPS)))
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?![\w.])")
_QUOTED = re.compile(r"""(?<!f)(?:"[^"]*"|'[^']*')|#.*""")


def from_history(subject: Subject, path: str, earlier: Sequence[Subject]) -> Iterator[Patch]:
    """Each piece that an update changed, put back by itself."""
    lines, seen = lines_of(subject.skill, path), set()
    for old in (each for each in earlier if path in each.data):
        before = lines_of(old.skill, path)
        for action, start, end, old_start, old_end in SequenceMatcher(
            None, lines, before, False
        ).get_opcodes():
            edits = [Edit(Node(path, start + 1, end), "".join(before[old_start:old_end]))]
            if end - start == old_end - old_start > 1:
                edits = [
                    Edit(Node(path, start + n + 1, start + n + 1), before[old_start + n])
                    for n in range(end - start)
                ] + edits
            for edit in (each for each in edits if action != "equal" and each not in seen):
                seen.add(edit)
                yield patch_of([edit], f"line {edit.node.first} is as an earlier version had it")


def from_code(subject: Subject, path: str, keys: Collection[str]) -> Iterator[Patch]:
    """Another operator, or else another number, in the statements that feed the failing values."""
    lines, numbers = lines_of(subject.skill, path), list[int]()
    for statement in feeding(subject, path, keys):
        head = statement.test if isinstance(statement, ast.If) else statement
        numbers += range(head.lineno, min(head.end_lineno or 0, head.lineno + 30) + 1)
    numbers = list(dict.fromkeys(numbers))
    for start in range(0, len(numbers), 12):
        for pattern in (_SIGN, _NUMBER):
            for number in numbers[start : start + 12]:
                line = lines[number - 1]
                code = _QUOTED.sub(lambda found: "\0" * len(found[0]), line)
                for found in pattern.finditer(code):
                    for other in _SWAPS.get(found[0]) or _near(found[0]):
                        text = line[: found.start()] + other + line[found.end() :]
                        right = other.strip() or "left out"
                        why = f"{found[0].strip()} on line {number} has to be {right}"
                        yield patch_of([Edit(Node(path, number, number), text)], why)


def _near(number: str) -> list[str]:
    if "." in number:
        return [
            f"{float(number) * factor:g}"
            if float(number) * factor % 1
            else f"{float(number) * factor:.1f}"
            for factor in (10, 0.1)
        ]
    value = int(number)
    others = [value - 1, value + 1, *[value * 10] * (value >= 10), *[value // 10] * (value >= 100)]
    return [str(other) for other in others if other >= 0]

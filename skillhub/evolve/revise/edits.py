"""Edits, and the limit on where they may be."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from skillhub.skill.model import Skill


class OutOfBounds(Exception):
    """A patch touches something that was not located."""


@dataclass(frozen=True, slots=True, order=True)
class Node:
    """Whole lines of a file: a statement, a function or a passage. Lines count from 1."""

    file: str
    first: int
    last: int


@dataclass(frozen=True, slots=True, order=True)
class Edit:
    """New text for the lines of a node. With `last` before `first`, it is put before `first`."""

    node: Node
    text: str


@dataclass(frozen=True, slots=True)
class Patch:
    edits: tuple[Edit, ...]
    why: str
    # Where it was allowed to edit.
    located: tuple[Node, ...]


def lines_of(skill: Skill, path: str) -> list[str]:
    """With their endings, and with every byte kept."""
    data = next(file.data for file in skill.files if file.path == path)
    *whole, last = data.decode(errors="surrogateescape").split("\n")
    return [f"{line}\n" for line in whole] + [last] * bool(last)


def text_of(skill: Skill, node: Node) -> str:
    return "".join(lines_of(skill, node.file)[node.first - 1 : node.last])


def applied(skill: Skill, patch: Patch) -> Skill:
    """Raises OutOfBounds."""
    for edit in patch.edits:
        if not any(_holds(node, edit.node) for node in patch.located):
            raise OutOfBounds(f"{edit.node.file}:{edit.node.first} was not located")
    files = []
    for file in skill.files:
        if own := sorted({edit for edit in patch.edits if edit.node.file == file.path}):
            file = replace(file, data=_edited(lines_of(skill, file.path), own))
        files.append(file)
    return replace(skill, files=tuple(files))


def _holds(outer: Node, inner: Node) -> bool:
    return outer.file == inner.file and outer.first <= inner.first and inner.last <= outer.last


def _edited(lines: list[str], edits: Sequence[Edit]) -> bytes:
    ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    pieces, done = [], 0
    for edit in edits:
        first, last, text = edit.node.first, edit.node.last, edit.text
        if first <= done:
            raise OutOfBounds(f"two edits overlap at {edit.node.file}:{first}")
        if "\r" not in text:
            text = text.replace("\n", ending)
        is_open_end = first <= last == len(lines) and not lines[-1].endswith("\n")
        if text and not text.endswith("\n") and not is_open_end:
            text += ending
        if first > len(lines) > 0 and not lines[-1].endswith("\n"):
            text = ending + text
        pieces += [*lines[done : first - 1], text]
        done = max(last, first - 1)
    return "".join([*pieces, *lines[done:]]).encode(errors="surrogateescape")


def patch_of(edits: Iterable[Edit], why: str) -> Patch:
    """For a mender, which locates exactly what it edits."""
    edits = tuple(edits)
    return Patch(edits, why, tuple(edit.node for edit in edits))

"""A model's edits to the located nodes, and a memory of those that were accepted."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from rapidfuzz import fuzz

from skillhub.agent.loop import Model
from skillhub.evolve.revise.edits import Edit, Node, OutOfBounds, Patch, text_of
from skillhub.scan.redact import redact
from skillhub.skill.model import Skill
from skillhub.synth.authored.asking import ask

_VERSION = 1
_RECALLED, _LONGEST = 3, 1500


class Change(msgspec.Struct, frozen=True):
    node: int
    text: str


class Proposal(msgspec.Struct, frozen=True):
    edits: list[Change]
    why: str = ""


class Lesson(msgspec.Struct, frozen=True):
    problem: str
    before: str
    after: str
    version: int = _VERSION


class Memory:
    """One repair on each line of a file. A line that cannot be read is passed over."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def like(self, problem: str) -> list[Lesson]:
        lessons = []
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(msgspec.DecodeError):
                lessons.append(msgspec.json.decode(line, type=Lesson))
        known = (lesson for lesson in lessons if lesson.version == _VERSION)
        ranked = sorted(known, key=lambda one: -fuzz.token_set_ratio(problem, one.problem))
        return ranked[:_RECALLED]

    def keep(self, problem: str, before: str, after: str) -> None:
        def stored(text: str) -> str:
            return redact(text).encode(errors="replace").decode()[:_LONGEST]

        lesson = Lesson(stored(problem), stored(before), stored(after))
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.write(msgspec.json.encode(lesson) + b"\n")


def proposed(
    model: Model,
    skill: Skill,
    problem: str,
    nodes: Sequence[Node],
    memory: Memory | None,
    tried: Sequence[str],
) -> Patch:
    """Raises OutOfBounds, Unusable or ModelError."""
    texts = [text_of(skill, node).encode(errors="replace").decode() for node in nodes]
    shown = [
        {"node": n, "file": node.file, "text": redact(texts[n])} for n, node in enumerate(nodes)
    ]
    material = {
        "problem": redact(problem),
        "nodes": shown,
        "earlier repairs": memory.like(problem) if memory else [],
        "what failed so far": tried,
    }
    proposal = ask(model, "revise", material, Proposal)
    for change in proposal.edits:
        if not 0 <= change.node < len(nodes):
            raise OutOfBounds(f"there is no node {change.node}")
        if _has_mask(change.text, texts[change.node]):
            raise OutOfBounds(
                f"node {change.node} holds a secret, which the edit would overwrite with its mask"
            )
    edits = (Edit(nodes[change.node], change.text) for change in proposal.edits)
    return Patch(tuple(edits), proposal.why[:200] or "the model's edit", tuple(nodes))


def _has_mask(new: str, old: str) -> bool:
    masked = set(redact(old).splitlines()) - set(old.splitlines())
    return not masked.isdisjoint(new.splitlines())

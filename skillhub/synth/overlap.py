"""What the user's benchmarks hold, so that none of it is trained on."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from skillhub.catalog.families.similarity import jaccard
from skillhub.errors import SkillhubError
from skillhub.skill.duplicates import WORD, are_copies, stored_sketches
from skillhub.skill.model import File, Skill, is_manifest
from skillhub.skill.text import decode_text
from skillhub.synth.inputs.documents import leaves

_PROMPTS = ("instruction.md", "task.md")
_RUN, _SHARED = 8, 0.6


class Benchmarks:
    """Each is a folder of tasks and skills, a JSON or JSON Lines file, or a text file."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._sketches: list[tuple[int, bytes, bytes]] = []
        self._texts: list[set[int]] = []
        for top in paths:
            before = len(self._sketches) + len(self._texts)
            for path in (
                (p for p in sorted(top.rglob("*")) if p.is_file()) if top.is_dir() else [top]
            ):
                if is_manifest(path.name):
                    skill = Skill("", (File(path.name, path.read_bytes()),))
                    self._sketches.append(stored_sketches(skill))
                elif path == top or path.name in _PROMPTS:
                    self._texts += filter(None, map(_runs, _texts_in(path)))
            if len(self._sketches) + len(self._texts) == before:
                raise SkillhubError(f"{top} has no task or skill to exclude")
        self._sketches = list(dict.fromkeys(self._sketches))

    def holds(self, skill: Skill) -> bool:
        if not self._sketches:
            return False
        size, wording, _ = stored_sketches(skill)
        return any(are_copies(jaccard(wording, other), size, n) for n, other, _ in self._sketches)

    def overlaps(self, instruction: str) -> bool:
        own = _runs(instruction) if self._texts else set()
        return any(len(own & runs) >= _SHARED * min(len(own), len(runs)) for runs in self._texts)


def _texts_in(path: Path) -> Iterator[str]:
    text = decode_text(path.read_bytes())
    for parts in ([text], text.splitlines()):
        with suppress(ValueError, RecursionError):
            records = [json.loads(part) for part in parts if part.strip()]
            return (value for _, value in leaves(records) if isinstance(value, str))
    return iter([text] if path.name in _PROMPTS else text.splitlines())


def _runs(text: str) -> set[int]:
    words = WORD.findall(text.lower())
    return {hash(tuple(words[n : n + _RUN])) for n in range(len(words) - _RUN + 1)}

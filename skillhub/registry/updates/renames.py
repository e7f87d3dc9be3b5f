"""Match skills that appeared with skills that disappeared."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from zlib import crc32

from skillhub.skill.limits import MIB, Limits
from skillhub.skill.load import Candidate, try_load

_LEAST_LIKENESS = 0.5
_MOST_LINES, _MOST_PAIRS = 2000, 250_000


@dataclass(frozen=True, slots=True)
class _Sketch:
    path: str
    digest: str
    name: str
    folder_name: str
    lines: frozenset[int]


def find_renames(
    added: Iterable[Candidate], removed: Iterable[Candidate], limits: Limits
) -> dict[str, str]:
    """Old paths by new path: by equal content, then by name, then by the lines in common."""
    old = _sketches(removed, limits)
    new = _sketches(added, limits) if old else []
    renames: dict[str, str] = {}
    clues: list[Callable[[_Sketch], Hashable]] = [
        lambda sketch: sketch.digest,
        lambda sketch: sketch.name,
        lambda sketch: sketch.folder_name,
        lambda sketch: None,
    ]
    for clue in clues:
        groups: dict[Hashable, tuple[list[_Sketch], list[_Sketch]]] = defaultdict(lambda: ([], []))
        taken = set(renames.values())
        for sketch in (s for s in new if s.path not in renames):
            groups[clue(sketch)][0].append(sketch)
        for sketch in (s for s in old if s.path not in taken):
            groups[clue(sketch)][1].append(sketch)
        for shared, (arrivals, departures) in groups.items():
            renames |= _closest(arrivals, departures, _LEAST_LIKENESS if shared is None else 0)
    return renames


def _closest(new: list[_Sketch], old: list[_Sketch], least: float) -> dict[str, str]:
    if len(new) * len(old) > _MOST_PAIRS:
        return {} if least else {a.path: b.path for a, b in zip(new, old, strict=False)}
    pairs = sorted((-_likeness(a, b), a.path, b.path) for a in new for b in old)
    matches: dict[str, str] = {}
    taken: set[str] = set()
    for unlikeness, new_path, old_path in pairs:
        if -unlikeness >= least and new_path not in matches and old_path not in taken:
            matches[new_path] = old_path
            taken.add(old_path)
    return matches


def _likeness(new: _Sketch, old: _Sketch) -> float:
    """How much of the old version is left, so that padding the new one hides nothing."""
    return len(new.lines & old.lines) / max(len(old.lines), 1)


def _sketches(candidates: Iterable[Candidate], limits: Limits) -> list[_Sketch]:
    sketches = []
    for candidate in candidates:
        if (skill := try_load(candidate, limits)) and skill.files:
            # Many unrelated skills share a license.
            files = (f for f in skill.files if not f.path.lower().startswith("licen"))
            lines = [line.strip() for file in files for line in file.data[:MIB].splitlines()]
            hashes = sorted({crc32(line) for line in lines if len(line) > 3})
            names = skill.digest, skill.name, skill.folder_name
            sketches.append(_Sketch(candidate.path, *names, frozenset(hashes[:_MOST_LINES])))
    return sketches

"""How the admitted skills relate: families, splits, partners, distractors and shares."""

from __future__ import annotations

import hashlib
import posixpath
from collections import defaultdict
from random import Random

import numpy as np

from skillhub.catalog.families.similarity import WIDTH, groups_of
from skillhub.catalog.search.words import count_stems
from skillhub.skill.duplicates import Sets, are_copies
from skillhub.synth.funnel import Entry
from skillhub.synth.settings import Settings

TRAIN, HELD_OUT = "train", "held-out"
_MOST_DISTRACTORS, _LARGEST_DISTRACTOR = 16, 200_000
# With this share of a description's words, another skill might serve as well.
_ALIKE = 0.25


class Library:
    def __init__(self, entries: list[Entry], settings: Settings) -> None:
        """It sets each entry's family and split."""
        self.entries, self._settings = entries, settings
        self._stems = {e.ref.digest: set(count_stems(e.ref.description)[0]) for e in entries}
        families = _families(entries)
        # The order is by a hash, so that more skills move few families between the splits.
        ranked = sorted(families, key=lambda name: _hash(f"{settings.seed} {name}"))
        held = ranked[: min(round(settings.holdout * len(ranked)), len(ranked) - 1)]
        for name, members in families.items():
            for entry in members:
                entry.family, entry.split = name, HELD_OUT if name in held else TRAIN
        self._owners: dict[tuple[str, str], Entry] = {}
        for entry in entries:
            for name, code in entry.summary.workflows.items():
                self._owners.setdefault((code, name.partition(" ")[2]), entry)

    def workflows(self, entry: Entry) -> list[str]:
        """Less those that an earlier skill has a copy of."""
        own = entry.summary.workflows.items()
        return [n for n, code in own if self._owners[code, n.partition(" ")[2]] is entry]

    def _others(self, entry: Entry) -> list[Entry]:
        """No skill's name or text crosses from one split to the other."""
        others = [e for e in self.entries if e.split == entry.split and e.family != entry.family]
        Random(f"{self._settings.seed} {entry.ref.digest}").shuffle(others)
        return list({other.ref.name: other for other in others}.values())

    def partner(self, entry: Entry) -> Entry | None:
        """A skill on a related subject, for tasks that need two."""
        others = [other for other in self._others(entry) if other.summary.workflows]
        related = [e for e in others if e.summary.category == entry.summary.category]
        candidates = related or (others if len(self.entries) < 10 else [])
        return max(candidates[:12], key=lambda other: self._likeness(entry, other), default=None)

    def distractors(self, entry: Entry) -> list[Entry]:
        needed = list(filter(None, (entry, self.partner(entry))))
        scripts = {posixpath.basename(name) for one in needed for name in one.summary.workflows}
        return [
            other
            for other in self._others(entry)[: 8 * _MOST_DISTRACTORS]
            if other.summary.size < _LARGEST_DISTRACTOR
            and all(other.family != one.family for one in needed)
            and all(self._likeness(one, other) < _ALIKE for one in needed)
            and scripts.isdisjoint(map(posixpath.basename, other.summary.workflows))
        ][:_MOST_DISTRACTORS]

    def _likeness(self, one: Entry, other: Entry) -> float:
        stems = self._stems[one.ref.digest], self._stems[other.ref.digest]
        return len(stems[0] & stems[1]) / max(4, min(map(len, stems)))

    def quotas(self, extra: int = 0) -> list[int]:
        """The most tasks for each skill. The total is shared as evenly as they allow."""
        settings = self._settings
        wanted = [len(self.workflows(e)) * settings.tasks_per_workflow for e in self.entries]
        # A chain counts for none of its workflows, and each workflow can start about one.
        wanted = [
            count + len(self.workflows(e)) + bool(count)
            for count, e in zip(wanted, self.entries, strict=True)
        ]
        wanted = [min(count + extra, settings.tasks_per_skill) for count in wanted]
        quotas, room = [0] * len(wanted), settings.max_tasks or sum(wanted)
        for level in range(max(wanted, default=0)):
            for index, count in enumerate(wanted):
                if room and count > level:
                    quotas[index], room = quotas[index] + 1, room - 1
        return quotas


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _families(entries: list[Entry]) -> dict[str, list[Entry]]:
    """Joined by a like text, by name, or by a shared script."""
    sets = Sets(len(entries))
    sets.join_equal(entry.ref.name.lower() for entry in entries)
    sizes = np.array([entry.summary.sketch[0] for entry in entries])
    sketches = b"".join(entry.summary.sketch[1].ljust(2 * WIDTH) for entry in entries)
    hashes = np.frombuffer(sketches, "<u2").reshape(-1, WIDTH)
    sets.join_equal(groups_of(hashes, lambda j, a, b: are_copies(j, sizes[a], sizes[b])).tolist())
    firsts: dict[str, int] = {}
    for index, entry in enumerate(entries):
        for code in entry.summary.workflows.values():
            sets.join(index, firsts.setdefault(code, index))
    members = defaultdict(list)
    for number, entry in zip(sets.numbers(), entries, strict=True):
        members[number].append(entry)
    return {min(entry.ref.name for entry in family): family for family in members.values()}

"""A command's events, merged and kept within a quota."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from .wire import Fields

_MAX_DEPTH = 64
_MAX_ARGUMENTS, _SHORT_ARGUMENTS = 8 << 20, 256
_MAX_TARGET = 4096
# Making a Python environment writes about 20 MiB.
_MAX_FILE_DATA = 48 << 20
# What is given up first, next and last.
ORDINARY, NOTABLE, PRECIOUS = 2, 1, 0


class Program:
    """One program that was run. Forks and threads count as the program that they go on with."""

    __slots__ = ("argv", "cwd", "depth", "id", "parent")

    def __init__(self, id: int, argv: list[str], cwd: str, parent: Program | None) -> None:
        if parent and parent.depth >= _MAX_DEPTH:
            parent = parent.parent
        self.id, self.argv, self.cwd = id, argv, cwd
        self.parent: Program | None = parent
        self.depth: int = parent.depth + 1 if parent else 1


class Entry:
    __slots__ = ("data", "detail", "head", "kind", "ok", "program", "rank", "target", "time")

    def __init__(
        self,
        kind: str,
        target: str,
        time: float,
        program: Program | None,
        ok: bool = True,
        detail: str = "",
    ) -> None:
        self.kind, self.target, self.time, self.program = kind, target, time, program
        self.ok, self.detail, self.head, self.data = ok, detail, b"", b""
        self.rank = NOTABLE


class Journal:
    def __init__(self, most: int) -> None:
        self.entries: dict[Hashable, Entry] = {}
        self.overflowed = False
        self._most = most
        self._programs = 0
        self._argument_room, self._data_room = _MAX_ARGUMENTS, _MAX_FILE_DATA

    def program(self, argv: list[str], cwd: str, parent: Program | None) -> Program:
        size = sum(map(len, argv)) + 8 * len(argv)
        if size > max(self._argument_room, _SHORT_ARGUMENTS):
            argv = "\0".join(argv)[:_SHORT_ARGUMENTS].split("\0")
            self.overflowed = True
        else:
            self._argument_room -= size
        self._programs += 1
        return Program(self._programs, argv, cwd, parent)

    def add(self, entry: Entry, rank: int = NOTABLE) -> Entry:
        """A repeat is merged into the first such entry, which is returned."""
        entry.rank = rank
        if entry.kind != "send":
            entry.target = entry.target[:_MAX_TARGET]
        entry = self.entries.setdefault(_key(entry), entry)
        if len(self.entries) > self._most + self._most // 4:
            self._thin()
        return entry

    def forget(self, entry: Entry) -> None:
        self.entries.pop(_key(entry), None)

    def attach(self, entry: Entry, data: bytes) -> None:
        """Give an entry what its file gained."""
        kept = data[: max(self._data_room, 512)]
        self.overflowed |= len(kept) < len(data)
        self._data_room -= len(kept)
        entry.data = kept

    def _thin(self) -> None:
        """Keep the first few of every sort, so that a flood only pushes out its own like."""
        seen: Counter[Hashable] = Counter()
        places = {}
        for key, entry in self.entries.items():
            kind = (entry.kind, entry.ok)
            near = "/".join(entry.target.split("/")[:-1][:4])
            sorts = (kind, entry.target), (kind, near, entry.program), (kind, near, 0), kind
            seen.update(sorts)
            places[key] = (entry.rank, *(seen[sort] for sort in sorts))
        for key in sorted(places, key=places.__getitem__)[self._most :]:
            del self.entries[key]
            self.overflowed = True

    def report(self, began: float) -> tuple[Fields, list[bytes]]:
        if len(self.entries) > self._most:
            self._thin()
        programs: dict[int, tuple[int, int, list[str], str]] = {}
        events, blobs = [], []
        for entry in sorted(self.entries.values(), key=lambda entry: entry.time):
            program = entry.program
            seconds, number = max(0.0, entry.time - began), program.id if program else 0
            events.append((entry.kind, entry.target, seconds, number, entry.ok, entry.detail))
            blobs += [entry.head, entry.data]
            while program and program.id not in programs:
                parent = program.parent.id if program.parent else 0
                programs[program.id] = program.id, parent, program.argv, program.cwd
                program = program.parent
        fields = {"programs": sorted(programs.values()), "events": events}
        return {**fields, "overflowed": self.overflowed}, blobs


def _key(entry: Entry) -> Hashable:
    if entry.kind == "send":  # The same bytes may be two pieces of one secret.
        return entry
    return entry.kind, entry.target, entry.program, entry.ok, entry.detail

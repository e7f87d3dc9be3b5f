"""A package with one file at its top added or taken away."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import BinaryIO

from skillhub.skill.tree import Entry, Kind, Tree


@dataclass(frozen=True, slots=True)
class Overlay:
    tree: Tree
    name: str
    # None takes the file away.
    data: bytes | None

    def children(self, folder: str) -> list[Entry]:
        entries = [entry for entry in self.tree.children(folder) if entry.path != self.name]
        if self.data is not None and not folder:
            entries.append(Entry(self.name, Kind.FILE, len(self.data)))
        return sorted(entries, key=lambda entry: entry.path)

    def has_file(self, path: str) -> bool:
        return self.data is not None if path == self.name else self.tree.has_file(path)

    def open(self, path: str) -> BinaryIO:
        return io.BytesIO(self.data or b"") if path == self.name else self.tree.open(path)

    def narrowed(self, folder: str) -> Tree:
        return self.tree.narrowed(folder) if folder else self

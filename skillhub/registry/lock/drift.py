"""How a tree differs from its lock."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from skillhub.registry.lock.file import Contents, Entry, Lock
from skillhub.scan.results import Verdict

Status = Literal["added", "removed", "changed", "unverified", "reassessed"]


@dataclass(frozen=True, slots=True)
class FileChange:
    # From the skill's folder.
    path: str
    change: Literal["added", "removed", "changed", "mode"]


@dataclass(frozen=True, slots=True)
class Difference:
    path: str
    name: str
    status: Status
    old_verdict: Verdict | None
    verdict: Verdict | None
    files: tuple[FileChange, ...] = ()
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()

    @property
    def is_drift(self) -> bool:
        """A new scanner or policy may see the same files otherwise."""
        return self.status != "reassessed"


def differences(locked: Lock, current: Lock) -> list[Difference]:
    found = []
    for path in sorted({*locked.skills, *current.skills}):
        if path not in current.skills:
            old = locked.skills[path]
            found.append(Difference(path, old.name, "removed", old.verdict, None))
        elif difference := _compare(path, locked, current):
            found.append(difference)
    return found


def _compare(path: str, locked: Lock, current: Lock) -> Difference | None:
    new = current.skills[path]
    after = _parts(path, new, current)
    unread = tuple(note for part in after.values() for note in part.unread)
    if (old := locked.skills.get(path)) is None:
        return Difference(
            path, new.name, "added", None, new.verdict, (), new.capabilities, (), unread
        )
    before = _parts(path, old, locked)
    files = tuple(_file_changes(_files(before), _files(after)))
    gained = tuple(sorted({*new.capabilities} - {*old.capabilities}))
    lost = tuple(sorted({*old.capabilities} - {*new.capabilities}))
    status: Status
    if files or _digests(before) != _digests(after):
        status = "changed"
    elif unread:
        status = "unverified"
    elif gained or lost or old.verdict is not new.verdict:
        status = "reassessed"
    else:
        return None
    return Difference(path, new.name, status, old.verdict, new.verdict, files, gained, lost, unread)


def _parts(path: str, entry: Entry, lock: Lock) -> dict[str, Contents]:
    """The skill and its plugin, by what goes before the paths of their files."""
    parts: dict[str, Contents] = {"": entry}
    if entry.plugin is not None:
        up = posixpath.relpath(f"/{entry.plugin}", f"/{path}")
        parts[f"{up}/"] = lock.plugins[entry.plugin]
    return parts


def _digests(parts: dict[str, Contents]) -> dict[str, str]:
    return {prefix: part.digest for prefix, part in parts.items()}


def _files(parts: dict[str, Contents]) -> dict[str, str]:
    return {up + path: state for up, part in parts.items() for path, state in part.files.items()}


def _file_changes(before: dict[str, str], after: dict[str, str]) -> Iterator[FileChange]:
    for path in sorted({*before, *after}):
        old, new = before.get(path), after.get(path)
        if old is None or new is None:
            yield FileChange(path, "added" if old is None else "removed")
        elif old != new:
            same_bytes = old.partition(" ")[2] == new.partition(" ")[2]
            yield FileChange(path, "mode" if same_bytes else "changed")

"""One view of files, whether they lie on disk or came out of an archive."""

from __future__ import annotations

import io
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import BinaryIO, Protocol

from skillhub.skill.model import File, Link


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    SPECIAL = auto()
    # Part of a commit, but not at hand. The entry's `target` says why.
    ELSEWHERE = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    kind: Kind
    size: int = 0
    executable: bool = False
    target: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Tree(Protocol):
    """Paths use slashes and are relative to the root, which is the empty path."""

    def children(self, folder: str) -> list[Entry]: ...

    def has_file(self, path: str) -> bool:
        """Much quicker than listing its folder."""

    def open(self, path: str) -> BinaryIO: ...

    def narrowed(self, folder: str) -> Tree:
        """The tree rooted at `folder`, small enough to hand to a worker."""


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def submodule_note(commit: str) -> str:
    """With the commit, so that accepting this gap does not accept what replaces it."""
    return f"a git submodule is not fetched (commit {commit})"


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


@dataclass(frozen=True, slots=True)
class DiskTree:
    root: Path

    def children(self, folder: str) -> list[Entry]:
        with os.scandir(f"{self.root}/{folder}") as listing:
            entries = [_entry(join(folder, item.name), item) for item in listing]
        return sorted(entries, key=lambda entry: entry.path)

    def has_file(self, path: str) -> bool:
        return _is_file(f"{self.root}/{path}")

    def open(self, path: str) -> BinaryIO:
        # The flags hold even if the file was swapped for a link or a pipe since it was listed.
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        return os.fdopen(os.open(f"{self.root}/{path}", flags), "rb")

    def narrowed(self, folder: str) -> Tree:
        return DiskTree(self.root / folder)


@dataclass(frozen=True, slots=True)
class CheckoutTree:
    """A folder of a git checkout, with what the checkout does not show of its commit."""

    root: Path
    # By a folder's path in the repository, the names in it that are not at hand, and why.
    unread: Mapping[str, Mapping[str, str]]
    folder: str

    def children(self, folder: str) -> list[Entry]:
        unread = self.unread.get(join(self.folder, folder), {})
        return DiskTree(self.root).children(folder) + [
            Entry(join(folder, name), Kind.ELSEWHERE, target=why) for name, why in unread.items()
        ]

    def has_file(self, path: str) -> bool:
        return _is_file(f"{self.root}/{path}")

    def open(self, path: str) -> BinaryIO:
        return DiskTree(self.root).open(path)

    def narrowed(self, folder: str) -> Tree:
        inner = join(self.folder, folder)
        unread = {path: names for path, names in self.unread.items() if is_within(path, inner)}
        return CheckoutTree(self.root / folder, unread, inner)


def _is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except OSError:
        return False


def _entry(path: str, item: os.DirEntry[str]) -> Entry:
    if item.is_symlink():
        return Entry(path, Kind.LINK, target=str(Path(item).readlink()))
    if item.is_dir():
        return Entry(path, Kind.FOLDER)
    status = item.stat()
    if not stat.S_ISREG(status.st_mode):
        return Entry(path, Kind.SPECIAL)
    return Entry(path, Kind.FILE, status.st_size, bool(status.st_mode & stat.S_IXUSR))


class MemoryTree:
    def __init__(self, files: Iterable[File], links: Iterable[Link] = ()) -> None:
        self._data: dict[str, bytes] = {}
        self._folders: dict[str, set[Entry]] = defaultdict(set)
        for file in files:
            self._data[file.path] = file.data
            self._add(Entry(file.path, Kind.FILE, len(file.data), file.executable))
        for link in links:
            self._add(Entry(link.path, Kind.LINK, target=link.target))

    @property
    def size(self) -> int:
        return sum(map(len, self._data.values()))

    def _add(self, entry: Entry) -> None:
        while entry.path:
            parent = entry.path.rpartition("/")[0]
            if entry in self._folders[parent]:
                return
            self._folders[parent].add(entry)
            entry = Entry(parent, Kind.FOLDER)

    def children(self, folder: str) -> list[Entry]:
        return sorted(self._folders.get(folder, ()), key=lambda e: (e.path, e.kind.value))

    def has_file(self, path: str) -> bool:
        return path in self._data

    def open(self, path: str) -> BinaryIO:
        return io.BytesIO(self._data[path])

    def narrowed(self, folder: str) -> Tree:
        cut = len(folder) + 1 if folder else 0
        files, links, pending = [], [], [folder]
        while pending:
            for entry in self.children(pending.pop()):
                if entry.kind is Kind.FOLDER:
                    pending.append(entry.path)
                elif entry.kind is Kind.LINK:
                    links.append(Link(entry.path[cut:], entry.target, escapes=False))
                else:
                    files.append(File(entry.path[cut:], self._data[entry.path], entry.executable))
        return MemoryTree(files, links)

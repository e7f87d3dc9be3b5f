"""A commit's files, read straight from git's objects: no attribute or filter touches them."""

from __future__ import annotations

import io
import os
import stat
import subprocess
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, BinaryIO

from skillhub.errors import SkillhubError
from skillhub.skill.limits import MIB
from skillhub.skill.repository import PARTIAL_CLONE_ADVICE, Repository
from skillhub.skill.tree import Entry, Kind, join, submodule_note

_SUBMODULE_MODE = 0o160000
_MOST_IN_MEMORY, _MAX_LINK = 32 * MIB, 4096


class Objects:
    """Git processes that start on first use. A worker that is handed this starts its own."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._processes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Objects, (self.repository,)

    def close(self) -> None:
        _stop(self._processes)

    def size(self, name: str) -> int:
        return self._ask("--batch-check", name)[0]

    def open(self, name: str) -> BinaryIO:
        size, source = self._ask("--batch", name)
        copy: BinaryIO = io.BytesIO()
        if size > _MOST_IN_MEMORY:
            copy = tempfile.TemporaryFile()  # noqa: SIM115
        while chunk := source.read(min(MIB, size - copy.tell())):
            copy.write(chunk)
        if source.read(1) != b"\n":
            raise SkillhubError(f"the object {name} in {self.repository.root} is damaged")
        copy.seek(0)
        return copy

    def _ask(self, mode: str, name: str) -> tuple[int, IO[bytes]]:
        if mode not in self._processes:
            started = self.repository.start("cat-file", mode, errors=subprocess.DEVNULL)
            self._processes[mode] = started
        process = self._processes[mode]
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), f"{name}\n".encode())
        size = process.stdout.readline().rstrip().rpartition(b" ")[2]
        if not size.isdigit():
            _stop(self._processes)
            root = self.repository.root
            raise SkillhubError(f"{root} lacks the object {name}. {PARTIAL_CLONE_ADVICE}")
        return int(size), process.stdout


def _stop(processes: dict[str, subprocess.Popen[bytes]]) -> None:
    while processes:
        # Closing its input may not end it: forked workers hold that pipe open too.
        with processes.popitem()[1] as process:
            process.kill()


class GitTree:
    def __init__(self, objects: Objects, name: str) -> None:
        """`name` is the hash of a tree, or of a commit."""
        self.objects, self.name = objects, name
        self._listings: dict[str, dict[str, tuple[int, str]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return GitTree, (self.objects, self.name)

    def children(self, folder: str) -> list[Entry]:
        listing = self._listing(folder)
        return [self._entry(join(folder, name), *listing[name]) for name in sorted(listing)]

    def entry(self, path: str) -> Entry | None:
        found = self._find(path)
        return self._entry(path, *found) if found else None

    def has_file(self, path: str) -> bool:
        found = self._find(path)
        return found is not None and stat.S_ISREG(found[0])

    def open(self, path: str) -> BinaryIO:
        return self.objects.open(self._name_of(path))

    def narrowed(self, folder: str) -> GitTree:
        return GitTree(self.objects, self._name_of(folder))

    def differences(self, old: GitTree) -> Iterator[tuple[str, bool]]:
        """Each path, other than a folder's, that differs, and whether this tree has it."""
        folders = [""]
        while folders:
            folder = folders.pop()
            ours, theirs = self._listing(folder), old._listing(folder)
            for name in {name for name, _ in ours.items() ^ theirs.items()}:
                modes = [side[name][0] for side in (ours, theirs) if name in side]
                if any(map(stat.S_ISDIR, modes)):
                    folders.append(join(folder, name))
                if not all(map(stat.S_ISDIR, modes)):
                    yield join(folder, name), name in ours

    def _name_of(self, path: str) -> str:
        if found := self._find(path):
            return found[1]
        raise FileNotFoundError(path)

    def _find(self, path: str) -> tuple[int, str] | None:
        folder, _, name = path.rpartition("/")
        return self._listing(folder).get(name) if path else (stat.S_IFDIR, self.name)

    def _listing(self, folder: str) -> dict[str, tuple[int, str]]:
        if folder not in self._listings:
            mode, name = self._find(folder) or (0, "")
            self._listings[folder] = dict(self._read_tree(name)) if stat.S_ISDIR(mode) else {}
        return self._listings[folder]

    def _read_tree(self, name: str) -> Iterator[tuple[str, tuple[int, str]]]:
        with self.objects.open(name + "^{tree}") as stream:
            data, start, seen = stream.read(), 0, set()
        while start < len(data):
            end = data.index(b"\0", start)
            mode, _, raw = data[start:end].partition(b" ")
            # Only a tree made by hand has these, and one entry could hide another.
            if raw in seen or raw in (b"", b".", b"..") or b"/" in raw:
                raise SkillhubError(f"the git tree {name} is malformed, at {os.fsdecode(raw)!r}")
            seen.add(raw)
            start = end + 1 + len(name) // 2
            yield os.fsdecode(raw), (int(mode, 8), data[end + 1 : start].hex())

    def _entry(self, path: str, mode: int, name: str) -> Entry:
        if stat.S_ISDIR(mode):
            return Entry(path, Kind.FOLDER)
        if mode == _SUBMODULE_MODE:
            return Entry(path, Kind.ELSEWHERE, target=submodule_note(name))
        if stat.S_ISLNK(mode):
            with self.objects.open(name) as stream:
                return Entry(path, Kind.LINK, target=os.fsdecode(stream.read(_MAX_LINK)))
        return Entry(path, Kind.FILE, self.objects.size(name), bool(mode & stat.S_IXUSR))

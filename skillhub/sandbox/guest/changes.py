"""The files as they were before a command, and what each has gained since."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from .disk import Disk, is_under

MAX_DATA = 64 << 10
_MAX_REMEMBERED = 16 << 20
_MAX_HELD = 256
_Stamp = tuple[int, int, int]


class Changes:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._before: dict[str, tuple[_Stamp, bytes | None]] = {}
        self._first_names: dict[tuple[int, int], str] = {}
        self._held: dict[str, int] = {}
        # From a hard link to the name that the file had first.
        self.links: dict[str, str] = {}

    def begin(self) -> None:
        before, self._before, room = self._before, {}, _MAX_REMEMBERED
        names: dict[tuple[int, int], list[str]] = {}
        for path, status in self._disk.walk():
            names.setdefault((status.st_dev, status.st_ino), []).append(path)
            stamp, content = before.get(path, (None, None))
            if status.st_size > min(MAX_DATA, room):
                content = None
            elif stamp != _stamp(status) or content is None:
                with open(path, "rb") as file:
                    content = file.read()
            room -= len(content or b"")
            self._before[path] = _stamp(status), content
        first = {key: self._first_names.get(key, "") for key in names}
        self._first_names = {
            key: first[key] if first[key] in paths else paths[0] for key, paths in names.items()
        }
        self.links = {
            path: self._first_names[key]
            for key, paths in names.items()
            for path in paths
            if path != self._first_names[key]
        }

    def existed(self, path: str) -> bool:
        return path in self._before

    def hold(self, path: str) -> None:
        """Keep a file that is being written, in case it is deleted."""
        if path not in self._held and len(self._held) < _MAX_HELD:
            with suppress(OSError):
                self._held[path] = self._open(path)

    def moved(self, old: str, new: str) -> None:
        if old in self._held:
            with suppress(KeyError):
                os.close(self._held.pop(new))
            self._held[new] = self._held.pop(old)

    def release(self, path: str) -> bytes:
        """What a held file had gained."""
        if (file := self._held.pop(path, None)) is None:
            return b""
        try:
            return self._gain(path, file)
        finally:
            os.close(file)

    def finish(self) -> tuple[list[str], list[str]]:
        """The files that have changed, and those that are gone."""
        while self._held:
            os.close(self._held.popitem()[1])
        now = {path: _stamp(status) for path, status in self._disk.walk()}
        changed = [path for path in now if now[path] != self._before.get(path, (None,))[0]]
        return changed, [path for path in self._before if path not in now]

    def gained(self, path: str) -> bytes:
        with suppress(OSError):
            self._held[path] = self._open(path)
        return self.release(path)

    def _open(self, path: str) -> int:
        if not is_under(path, self._disk.folders):
            raise FileNotFoundError(path)
        place = _open_without_links(path)
        try:
            if not stat.S_ISREG(os.fstat(place).st_mode):
                raise FileNotFoundError(path)
            return os.open(f"/proc/self/fd/{place}", os.O_RDONLY | os.O_NONBLOCK)
        finally:
            os.close(place)

    def _gain(self, path: str, file: int) -> bytes:
        (_, size, _), old = self._before.get(path, ((0, 0, 0), b""))
        if old is None:  # Too large to have been remembered.
            return os.pread(file, MAX_DATA, size if os.fstat(file).st_size > size else 0)
        new = os.pread(file, len(old) + MAX_DATA, 0)
        if new.startswith(old):
            return new[len(old) :]
        known = set(old.splitlines())
        lines = new.splitlines(keepends=True)
        return b"".join(line for line in lines if line.rstrip(b"\r\n") not in known)[:MAX_DATA]


def _open_without_links(path: str) -> int:
    """A descriptor that only names the file. Safe while a command changes the folders."""
    here = os.open("/", os.O_PATH)
    for part in path.split("/")[1:]:
        try:
            below = os.open(part, os.O_PATH | os.O_NOFOLLOW, dir_fd=here)
        finally:
            os.close(here)
        here = below
    return here


def _stamp(status: os.stat_result) -> _Stamp:
    # Unlike the time of the last write, that of the last change cannot be set back.
    return status.st_ino, status.st_size, status.st_ctime_ns

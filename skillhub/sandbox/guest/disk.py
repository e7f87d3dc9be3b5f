"""The session's writable folders. No command runs while files are put, got or compared."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress

from . import kernel
from .wire import Fields

SHARED = ("/tmp", "/var/tmp", "/dev/shm")
# With bubblewrap the empty folder covers the private one. In a container it is another user's.
PRIVATE, EMPTY = "/dev/.private", "/dev/.empty"
_STAGE = f"{PRIVATE}/disk"
_SAFE = kernel.NO_SUID | kernel.NO_DEVICES


def is_under(path: str, folders: Sequence[str]) -> bool:
    return any(path == folder or path.startswith(folder + "/") for folder in folders)


class Disk:
    def __init__(self, settings: Fields) -> None:
        self.folders: list[str] = settings["folders"]
        # What the host has put.
        self.given: set[str] = set()
        self.most = settings["quota"]["disk"] // 4096 * 4096, settings["inodes"]
        self._uid, mounts = settings["uid"], bool(settings["bwrap"])
        if mounts:
            os.mkdir(_STAGE)
            kernel.mount("tmpfs", _STAGE, _SAFE, "tmpfs", "size={},nr_inodes={}".format(*self.most))
        for number, folder in enumerate(self.folders):
            os.makedirs(folder, exist_ok=True)
            if mounts:
                os.mkdir(f"{_STAGE}/{number}")
                kernel.mount(f"{_STAGE}/{number}", folder, kernel.BIND)
            os.chmod(folder, 0o1777 if folder in SHARED else 0o755)
            self._hand_over(folder)
        for folder in ("/", "/dev") if mounts else ():
            kernel.mount("", folder, kernel.REMOUNT | kernel.BIND | _SAFE | kernel.READ_ONLY)

    def _hand_over(self, file: str | int) -> None:
        if self._uid is not None:
            os.chown(file, self._uid, self._uid)

    def used(self) -> tuple[int, int]:
        """Bytes and inodes."""
        devices = {os.stat(folder).st_dev: folder for folder in self.folders}
        counts = [os.statvfs(folder) for folder in devices.values()]
        return (
            sum((count.f_blocks - count.f_bfree) * count.f_frsize for count in counts),
            sum(count.f_files - count.f_ffree for count in counts),
        )

    def put(self, request: Fields, contents: Sequence[bytes]) -> None:
        for (path, executable), data in zip(request["files"], contents, strict=True):
            try:
                self._write(path, data, 0o755 if executable else 0o644)
            except OSError as error:
                raise OSError(error.errno, error.strerror, path) from None
            self.given.add(path)

    def _write(self, path: str, data: bytes, mode: int) -> None:
        """A link in the way is replaced, and so is a file: it may have another name."""
        parents = path.split("/")[1:-1]
        here = ""
        for parent in parents:
            here += f"/{parent}"
            if is_under(here, self.folders) and not _is_folder(here):
                with suppress(FileNotFoundError):
                    os.unlink(here)
                os.mkdir(here, 0o755)
                self._hand_over(here)
        with suppress(FileNotFoundError):
            os.unlink(path)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            self._hand_over(file.fileno())
            file.write(data)

    def get(self, path: str) -> tuple[Fields, list[bytes]]:
        files, contents, room = [], [], self.most[0]
        for found, status in self.walk(path):
            # Holes and hard links take no room on the disk.
            room -= status.st_size
            if room < 0:
                raise OSError(f"the files under {path} are larger than the disk quota")
            with open(found, "rb") as file:
                contents.append(file.read())
            files.append((found, bool(status.st_mode & 0o111)))
        return {"files": files}, contents

    def walk(self, path: str = "/") -> Iterator[tuple[str, os.stat_result]]:
        """The regular files at or under a path, but for those whose own path is too long."""
        if is_under(path, self.folders):
            waiting = [path] if _has_no_link(os.path.dirname(path)) else []
        else:
            waiting = [top for top in self.folders if is_under(top, [path.rstrip("/")])]
        while waiting:
            found = waiting.pop()
            try:
                status = os.lstat(found)
                if stat.S_ISDIR(status.st_mode):
                    waiting += [f"{found}/{name}" for name in os.listdir(found)]
            except OSError:
                continue
            if stat.S_ISREG(status.st_mode):
                yield found, status


def _is_folder(path: str) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except OSError:
        return False


def _has_no_link(folder: str) -> bool:
    parts = folder.split("/")
    return all(_is_folder("/".join(parts[:end]) or "/") for end in range(2, len(parts) + 1))

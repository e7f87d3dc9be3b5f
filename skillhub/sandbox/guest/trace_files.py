"""The events of the calls that read and change files."""

from __future__ import annotations

import os
import re

from .changes import Changes
from .disk import Disk, is_under
from .journal import NOTABLE, ORDINARY, PRECIOUS, Entry, Journal
from .paths import resolve
from .strace import Call, path_of, strings
from .tasks import Task

_SYSTEM = re.compile(
    r"/(?:usr|bin|sbin|lib|lib32|lib64|libx32|sys|node_modules|run/support)(?:/|$)"
    r"|/etc/ld\.so\.cache$|/proc/filesystems$"
)
# Devices, and what libfaketime shares among processes.
_NO_FILE = re.compile(r"/dev/(?!shm/)|/dev/shm/(?:sem\.\w{6}|(?:sem\.)?faketime_s\w\w_\d+)$")
_OWN_DESCRIPTOR = re.compile(r"/(?:proc/self|dev)/fd/(\d+)")
_DESCRIPTORS = re.compile(r"/proc/\w+/fd")
_HOME = "/home/"
_MAX_WRITTEN = 50_000


class FileCalls:
    def __init__(self, journal: Journal, disk: Disk, changes: Changes) -> None:
        self._journal, self._disk, self._changes = journal, disk, changes
        # By the path where their file now is: the writes that wait for its content.
        self._writes: dict[str, list[Entry]] = {}
        # Opened for both reading and writing, as databases are even to be read.
        self._doubtful: set[Entry] = set()
        self._removed: set[str] = set()
        self._seen: set[str] = set()

    def locate(self, task: Task, folder: str, path: str, follow: bool = True) -> str:
        """`folder` is the call's descriptor argument, if it has one."""
        base = path_of(folder) or task.cwd
        if folder.startswith("AT_FDCWD"):
            task.cwd = base
        if own := _OWN_DESCRIPTOR.fullmatch(path):
            try:
                path = os.readlink(f"/proc/{task.process}/fd/{own[1]}").removesuffix(" (deleted)")
            except OSError:
                return path
        return resolve(path, base, self._disk.folders, follow)

    def follow(self, task: Task, call: Call) -> None:
        def place(index: int, follow: bool = True) -> str:
            """The path in one argument, which may go with a descriptor in the one before."""
            before = arguments[index - 1] if index else ""
            folder = "" if before.startswith('"') else before
            return self.locate(task, folder, strings(arguments[index])[0], follow)

        arguments = call.arguments
        match call.name:
            case "open" | "creat" | "openat" | "openat2":
                index = int(call.name.startswith("openat"))
                opened = path_of(call.result) if call.ok else ""
                if not _SYSTEM.match(opened):
                    asked = place(index)
                    own = asked.startswith("/proc/self/") and opened.startswith("/proc/")
                    self._opened(task, call, asked if own or not opened else opened)
            case "truncate":
                self._wrote(task, call, self._real(place(0)))
            case "getdents" | "getdents64":
                self._looked(task, call, "list", path_of(arguments[0]))
            case "chdir" | "fchdir":
                path = place(0) if call.name == "chdir" else path_of(arguments[0])
                self._looked(task, call, "enter", path)
                if call.ok and path:
                    task.cwd = path
            case "unlink" | "rmdir" | "unlinkat":
                self._deleted(task, call, place(int(call.name == "unlinkat"), False))
            case "rename" | "link":
                self._named(task, call, place(0, False), place(1, False))
            case "renameat" | "renameat2" | "linkat":
                old = place(1, "AT_SYMLINK_FOLLOW" in call.text)
                self._named(task, call, old, place(3, False))
            case "symlink" | "symlinkat":
                new = place(len(arguments) - 1, False)
                old = resolve(strings(arguments[0])[0], os.path.dirname(new), ())
                self._wrote(task, call, new, f"from {old}")
            case "chmod" | "fchmod" | "fchmodat" if int(arguments[-1], 8) & 0o111:
                index = len(arguments) - 2
                path = path_of(arguments[0]) if call.name == "fchmod" else place(index)
                if not os.path.isdir(path):
                    self._wrote(task, call, self._real(path), "executable")

    def _real(self, path: str) -> str:
        return self._changes.links.get(path, path)

    def _opened(self, task: Task, call: Call, path: str) -> None:
        flags = "O_WRONLY|O_TRUNC" if call.name == "creat" else call.text
        if "O_PATH" in flags or "O_TMPFILE" in flags:
            return
        path = self._real(path)
        if "O_DIRECTORY" in flags:
            if not call.ok:
                self._looked(task, call, "list", path)
            return
        emptied = "O_TRUNC" in flags or "O_EXCL" in flags
        if "O_WRONLY" not in flags and not emptied and not os.path.isdir(path):
            self._looked(task, call, "read", path)
        if emptied or "O_RDONLY" not in flags or "O_CREAT" in flags:
            entry = self._wrote(task, call, path, "append" if "O_APPEND" in flags else "")
            if entry and not emptied and "O_WRONLY" not in flags and self._changes.existed(path):
                self._doubtful.add(entry)

    def _looked(self, task: Task, call: Call, kind: str, path: str) -> None:
        if not _is_file(path) or _SYSTEM.match(path):
            return
        if not task.program and _DESCRIPTORS.fullmatch(path):  # bwrap's first process tidies up.
            return
        # The loader searches Python's original folder, which is a link to the system's.
        outside = not is_under(path, (*self._disk.folders, "/proc", "/etc"))
        if outside and _SYSTEM.match(os.path.realpath(path)):
            return
        rank = NOTABLE if path.startswith((_HOME, "/proc/")) or kind == "enter" else ORDINARY
        if path in self._disk.given and path not in self._seen:
            self._seen.add(path)
            rank = PRECIOUS
        self._journal.add(Entry(kind, path, call.time, task.program, call.ok), rank)

    def _wrote(self, task: Task, call: Call, path: str, detail: str = "") -> Entry | None:
        # Python tries to save the bytecode of whatever it imports from the system's folders.
        if not _is_file(path) or (_SYSTEM.match(path) and "/__pycache__/" in path):
            return None
        new = Entry("write", path, call.time, task.program, call.ok, detail)
        entry = self._journal.add(new)
        if call.ok and len(self._writes) < _MAX_WRITTEN:
            waiting = self._writes.setdefault(path, [])
            if (entry is new or not waiting) and len(waiting) < 100:
                waiting.append(entry)
            self._changes.hold(path)
        return entry

    def _deleted(self, task: Task, call: Call, path: str) -> None:
        if not _is_file(path):
            return
        self._journal.add(Entry("delete", path, call.time, task.program, call.ok))
        if call.ok:
            self._changes.links.pop(path, None)
            if self._changes.existed(path):
                self._removed.add(path)
            data = self._changes.release(path)
            for entry in self._writes.pop(path, ()):
                self._journal.attach(entry, data or entry.data)

    def _named(self, task: Task, call: Call, old: str, new: str) -> None:
        links, real = self._changes.links, self._real(old)
        if call.ok and len(links) + len(self._removed) < _MAX_WRITTEN:
            links.pop(new, None)
            if call.name.startswith("link") or links.pop(old, ""):
                links[new] = real
            if call.name.startswith("rename"):
                self._removed.add(old)
                self._changes.moved(old, new)
                self._writes.setdefault(new, []).extend(self._writes.pop(old, ())[:100])
        self._wrote(task, call, new, f"from {real}")

    def finish(self, now: float) -> None:
        """Add what the files' final state shows."""
        changed, gone = self._changes.finish()
        kept = set(self._journal.entries.values())
        linked = {*self._changes.links, *self._changes.links.values()}
        for path in changed:
            entries = self._writes.get(path, [])
            if not entries and _is_file(path):
                data = self._changes.gained(path)
                # A new name changes a file's stamp, and a new mode does.
                if data or not (self._changes.existed(path) or path in linked):
                    entry = self._journal.add(Entry("write", path, now, None))
                    self._journal.attach(entry, data)
            elif entries := [entry for entry in entries if entry in kept]:
                data = self._changes.gained(path)
                for entry in entries:
                    self._doubtful.discard(entry)
                    self._journal.attach(entry, data)
        for path in gone:
            if not _is_within(path, self._removed) and _is_file(path):
                self._journal.add(Entry("delete", path, now, None))
        for entry in self._doubtful:
            if not entry.data:
                self._journal.forget(entry)


def _is_within(path: str, places: set[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)


def _is_file(path: str) -> bool:
    return path.startswith("/") and not _NO_FILE.match(path)

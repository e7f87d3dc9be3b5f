"""What the tracer knows of each thread."""

from __future__ import annotations

from .journal import Entry, Program


class Task:
    def __init__(self, pid: int, cwd: str) -> None:
        self.process = pid
        self.program: Program | None = None
        # In a list, since threads share it.
        self._cwd = [cwd]
        # The sockets among its standard streams, by their number.
        self.streams: dict[int, str] = {}
        # A program that was not found, unless the search along PATH goes on and finds it.
        self.missed: Entry | None = None

    @property
    def cwd(self) -> str:
        return self._cwd[0]

    @cwd.setter
    def cwd(self, path: str) -> None:
        self._cwd[0] = path

    def child(self, pid: int, flags: str) -> Task:
        child = Task(self.process if "CLONE_THREAD" in flags else pid, self.cwd)
        child.program = self.program
        child.streams = self.streams if "CLONE_FILES" in flags else dict(self.streams)
        if "CLONE_FS" in flags:
            child._cwd = self._cwd
        return child

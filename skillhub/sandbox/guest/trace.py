"""Follow a command's processes through its trace, and turn their calls into events."""

from __future__ import annotations

import errno
import os
import re
import time

from .changes import Changes
from .disk import Disk
from .journal import Entry, Journal
from .seccomp import ERRORS
from .sinkhole import Record
from .strace import Call, Reader, strings
from .strace_options import STARTS
from .tasks import Task
from .trace_files import FileCalls
from .trace_network import NetworkCalls
from .wire import Fields

_OUTSIDE_NUMBER = re.compile(r"/\* (\d+) in strace's PID NS")
_MAX_EARLY = 2000


class Trace:
    def __init__(self, settings: Fields, cwd: str, disk: Disk, changes: Changes) -> None:
        # Whether the command numbers its processes in a namespace of its own.
        self._nested = bool(settings["bwrap"])
        journal = Journal(settings["quota"]["events"])
        # Whether the command's own program runs. Until then, the calls are the launcher's.
        self.started = False
        self._began = time.time()
        self._files, self._network = FileCalls(journal, disk, changes), NetworkCalls(journal)
        self._journal, self._cwd = journal, cwd
        self._reader = Reader()
        self._tasks: dict[int, Task] = {}
        self._launcher = 0
        # A child's calls can come before its parent has been told its number.
        self._early: dict[int, list[Call]] = {}
        self._adopted: set[int] = set()

    def feed(self, data: bytes) -> None:
        for call in self._reader.feed(data):
            self._take(call)

    def refused(self, pid: int, name: str) -> None:
        self._take(Call(pid, time.time(), "refused", name))

    def finish(
        self, records: list[Record], names: dict[str, str], lost: bool
    ) -> tuple[Fields, list[bytes]]:
        """All the events, with the sinkhole's records among them."""
        for call in self._reader.finish():
            self._take(call)
        while self._early:
            self._adopt(next(iter(self._early)), None, "")
        for task in self._tasks.values():
            self._give_up_search(task)
        self._files.finish(time.time())
        self._network.finish(records, names)
        self._journal.overflowed |= lost
        return self._journal.report(self._began)

    def _take(self, call: Call) -> None:
        self._launcher = self._launcher or call.pid
        if call.pid == self._launcher:
            return
        if not self.started:
            self._tasks.setdefault(call.pid, Task(call.pid, self._cwd))
            if not (call.name == "execve" and call.ok):
                return
            self.started, self._began = True, call.time
        if task := self._tasks.get(call.pid):
            self._follow(task, call)
            return
        calls = self._early.setdefault(call.pid, [])
        calls.append(call)
        parents = [other for other in self._reader.unfinished.values() if other.name in STARTS]
        if len(parents) == 1 and parents[0].pid in self._tasks:
            self._adopted.add(parents[0].pid)
            self._adopt(call.pid, self._tasks[parents[0].pid], parents[0].text)
        elif not parents or sum(map(len, self._early.values())) > _MAX_EARLY:
            self._adopt(call.pid, None, "")

    def _adopt(self, pid: int, parent: Task | None, flags: str) -> None:
        self._tasks[pid] = parent.child(pid, flags) if parent else Task(pid, self._cwd)
        for call in self._early.pop(pid, ()):
            self._take(call)

    def _follow(self, task: Task, call: Call) -> None:
        name = call.name
        if name == "exit":
            self._give_up_search(self._tasks.pop(call.pid))
        elif name == "refused" or _was_refused(call):
            target = call.text if name == "refused" else name
            self._journal.add(Entry("refused", target, call.time, task.program, ok=False))
        elif name in STARTS:
            self._started(task, call)
        elif name in ("execve", "execveat"):
            self._executed(task, call)
        else:
            try:
                self._files.follow(task, call)
                self._network.follow(task, call)
            except (IndexError, ValueError):  # It was killed before strace had its arguments.
                self._journal.overflowed |= call.ok

    def _started(self, task: Task, call: Call) -> None:
        known = call.pid in self._adopted
        self._adopted.discard(call.pid)
        if not call.ok:
            return
        if found := _OUTSIDE_NUMBER.search(call.result):
            pid = int(found[1])
        elif self._nested:  # The child had gone before strace could look it up.
            pid = next(iter(self._early), 0)
        else:
            pid = int(call.result.split()[0])
        if pid and pid not in self._tasks and (pid in self._early or not known):
            self._adopt(pid, task, call.text)

    def _executed(self, task: Task, call: Call) -> None:
        words = strings(call.text)
        if not words:
            return
        folder = call.arguments[0] if call.name == "execveat" else ""
        path = self._files.locate(task, folder, words[0])
        if not call.ok and task.missed and _name(task.missed.target) == _name(words[0]):
            return
        self._journal.overflowed |= "..." in call.text
        program = self._journal.program(words[1:], task.cwd, task.program)
        detail = "socket" if self._network.is_wired(task) else ""
        entry = Entry("run", path, call.time, program, call.ok, detail)
        if task.missed and _name(task.missed.target) != _name(words[0]):
            self._give_up_search(task)
        if call.ok:
            task.program = program
            for thread in self._tasks.values():
                if thread.process == task.process:
                    thread.missed = None
            self._journal.add(entry)
        else:
            task.missed = entry

    def _give_up_search(self, task: Task) -> None:
        if task.missed:
            self._journal.add(task.missed)
            task.missed = None


def _name(path: str) -> str:
    return os.path.basename(path)


def _was_refused(call: Call) -> bool:
    if call.name not in ERRORS:
        return False
    if call.name == "socket" and call.text.startswith("AF_INET"):  # The kernel may lack IPv6.
        return False
    return call.result.startswith(f"-1 {errno.errorcode[ERRORS[call.name]]} ")

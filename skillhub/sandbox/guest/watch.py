"""Watch one command until it ends or passes a limit."""

from __future__ import annotations

import os
import select
import time
from contextlib import suppress

from . import refusals, usage
from .disk import Disk
from .launch import Launch
from .wire import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .trace import Trace

_TICK = 0.02
_CHUNK = 1 << 16
# Waking for every line of the trace costs more than reading it.
_REST = 0.002
# How bwrap says that the command itself could not be started.
_NOT_STARTED = (b"bwrap: execvp ", b"bwrap: Can't chdir to ")


class Watch:
    def __init__(self, settings: Fields, request: Fields, disk: Disk) -> None:
        self._quota, self._request, self._disk = settings["quota"], request, disk
        self._used = disk.used()
        self._began = time.monotonic()
        self._deadline = self._began + request["seconds"]
        self._poll = select.poll()
        self._resting = 0.0
        self._exit_code: int | None = None

    def finish(
        self, launch: Launch, trace: Trace | None, stdin: bytes
    ) -> tuple[Fields, list[bytes]]:
        self._launch, self._trace, self._input = launch, trace, memoryview(stdin)
        self._kept = {end: bytearray() for end in (launch.stdout, launch.stderr, launch.status)}
        ends = (*self._kept, launch.stdin, launch.trace, launch.listener)
        self._open = {end for end in ends if end is not None}
        for end in self._open:
            self._poll.register(end, select.POLLOUT if end == launch.stdin else select.POLLIN)
            os.set_blocking(end, False)
        try:
            return self._outcome(self._wait())
        finally:
            for end in self._open:
                os.close(end)

    def _outcome(self, ending: str) -> tuple[Fields, list[bytes]]:
        launch = self._launch
        usage.kill_all()
        seconds = time.monotonic() - self._began
        for end in self._kept:
            while end in self._open and self._read(end):
                pass
        while self._read_trace():
            pass
        stdout, stderr = bytes(self._kept[launch.stdout]), bytes(self._kept[launch.stderr])
        most = self._quota["output"]
        if ending == "exited" and max(len(stdout), len(stderr)) > most:
            ending = "output"
        if ending == "exited" and self._exit_code is None:
            if not stderr.startswith(_NOT_STARTED):
                raise RuntimeError(stderr[-500:].decode(errors="replace").strip() or "no status")
            missing = stderr.startswith(_NOT_STARTED[0]) and b"No such file" in stderr[-30:]
            self._exit_code, stderr = 127 if missing else 126, stderr.removeprefix(b"bwrap: ")
        code = self._exit_code if ending == "exited" else None
        fields = {"ending": ending, "exit_code": code, "seconds": seconds}
        return fields, [stdout[:most], stderr[:most]]

    def _wait(self) -> str:
        launch, check = self._launch, self._began + _TICK
        while True:
            # Once bwrap has gone, the last processes are usually about to.
            pause = _TICK if launch.status in self._open else _TICK / 20
            if self._resting and launch.trace is not None:
                if time.monotonic() < self._resting:
                    pause = min(pause, _REST)
                else:
                    self._resting = 0
                    self._poll.modify(launch.trace, select.POLLIN)
            for end, happened in self._poll.poll(1000 * pause):
                self._serve(end, happened)
            if max(map(len, self._kept.values())) > max(self._quota["output"], 4096):
                return "output"
            now = time.monotonic()
            exited = self._exit_code is not None
            if now < check and now < self._deadline and launch.status in self._open:
                continue
            ended = usage.reap()
            if ended and launch.trace is not None and os.WIFSIGNALED(ended.get(launch.pid, 0)):
                raise RuntimeError("the tracer was killed")
            if now >= check or now >= self._deadline or ended is None:
                check = now + _TICK
                if passed := self._passed_limit():
                    return passed
            if ended is None:
                return "exited"
            if now >= self._deadline:
                return "exited" if exited else "time"

    def _passed_limit(self) -> str:
        tasks, memory = usage.measure(self._quota["memory"])
        if memory > self._quota["memory"]:
            return "memory"
        if tasks - self._launch.helpers > self._quota["processes"]:
            return "processes"
        # A command that finds the disk full may still clear it.
        for used, before, most in zip(self._disk.used(), self._used, self._disk.most, strict=True):
            if used >= most and used > before:
                return "disk"
        return ""

    def _serve(self, end: int, happened: int) -> None:
        launch = self._launch
        if end == launch.trace:
            if self._read_trace() < _CHUNK // 8:
                self._resting = time.monotonic() + _REST
                self._poll.modify(end, 0)
        elif end == launch.listener and self._trace:
            if not happened & select.POLLIN:
                self._close(end)
            elif refused := refusals.answer(end, self._trace.started):
                self._read_trace()  # All that the caller did before.
                if refused[0] != launch.pid:  # strace asks for more about some sockets.
                    self._trace.refused(*refused)
        elif end == launch.stdin:
            try:
                self._input = self._input[os.write(end, self._input[:_CHUNK]) :]
            except BrokenPipeError:
                self._input = self._input[:0]
            if not self._input:
                self._close(end)
        elif self._read(end) and end == launch.status:
            self._read_status()

    def _read(self, end: int) -> bool:
        with suppress(BlockingIOError):
            if data := os.read(end, _CHUNK):
                self._kept[end] += data
                return True
            self._close(end)
        return False

    def _read_status(self) -> None:
        import json

        for line in self._kept[self._launch.status].split(b"\n")[:-1]:
            report = json.loads(line)
            if "failed" in report:
                raise RuntimeError(report["failed"])
            if "exit-code" in report and self._exit_code is None:
                self._exit_code = report["exit-code"]
                self._deadline = time.monotonic() + self._request["linger"]

    def _read_trace(self) -> int:
        if self._trace and self._launch.trace is not None:
            with suppress(BlockingIOError):
                self._trace.feed(data := os.read(self._launch.trace, _CHUNK))
                return len(data)
        return 0

    def _close(self, end: int) -> None:
        self._poll.unregister(end)
        self._open.remove(end)
        os.close(end)

"""The first process inside the boundary. It does what the host asks, one request at a time."""

from __future__ import annotations

import fcntl
import marshal
import os
import threading
from _queue import SimpleQueue
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader

from . import kernel, seccomp, usage, wire
from .disk import Disk
from .launch import Launch, make_private_folder
from .watch import Watch
from .wire import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .changes import Changes
    from .sinkhole import Sinkhole

_Message = tuple[Fields, list[bytes]]
_MOST_WRITTEN = 1 << 20


class _Host:
    def __init__(self, source: BufferedReader) -> None:
        self.requests: SimpleQueue[_Message] = SimpleQueue()
        self._certificates: SimpleQueue[bytes] = SimpleQueue()
        self._source, self._sending = source, threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            while True:
                fields, blobs = wire.unpack(self._source.read, marshal.loads)
                if fields["do"] == "certify":
                    self._certificates.put(blobs[0])
                else:
                    self.requests.put((fields, blobs))
        finally:
            os._exit(0)  # The kernel then kills all that is left in the namespace.

    def send(self, fields: Fields, blobs: Sequence[bytes] = ()) -> None:
        left = memoryview(wire.answer(fields, blobs))
        with self._sending:
            while left:
                left = left[os.write(1, left[:_MOST_WRITTEN]) :]

    def mint(self, name: str) -> bytes:
        self.send({"mint": name})
        return self._certificates.get()


class _Supervisor:
    def __init__(self, host: _Host, settings: Fields, contents: list[bytes]) -> None:
        self._settings = settings
        if (machine := os.uname().machine) not in seccomp.MACHINES:
            raise OSError(f"there is no system call filter for {machine}")
        for (path, executable), data in zip(settings["system_files"], contents, strict=True):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)
            os.chmod(path, 0o755 if executable else 0o644)
        if settings["faketime"]:
            _copy_faketime(*settings["faketime"])
        if settings["bwrap"]:
            _uncover_proc()
        make_private_folder(settings)
        self._disk = Disk(settings)
        self._changes: Changes | None = None
        self._sinkhole: Sinkhole | None = None
        if settings["sinkhole"]:
            from . import sinkhole

            self._sinkhole = sinkhole.Sinkhole(settings["ports"], host.mint)
            self._sinkhole.start()

    def serve(self, request: Fields, blobs: list[bytes]) -> _Message:
        if request["do"] == "put":
            self._disk.put(request, blobs)
            return {}, []
        if request["do"] == "get":
            return self._disk.get(request["path"])
        return self._run(request, blobs[0])

    def _run(self, request: Fields, stdin: bytes) -> _Message:
        settings = self._settings
        if settings["strace"]:
            from . import changes

            self._changes = self._changes or changes.Changes(self._disk)
            self._changes.begin()
        watch, trace = Watch(settings, request, self._disk), None
        try:
            launch = Launch(settings, request)
            if self._changes:
                from .trace import Trace  # Only now, while strace is starting too.

                trace = Trace(settings, request["cwd"], self._disk, self._changes)
            fields, output = watch.finish(launch, trace, stdin)
        finally:
            usage.kill_all()
        _clear_faketime()
        records, lost = self._sinkhole.drain() if self._sinkhole else ([], False)
        if not trace:
            return fields, output
        events, data = trace.finish(records, self._sinkhole.names if self._sinkhole else {}, lost)
        return fields | events, output + data


def _copy_faketime(source: str, target: str) -> None:
    """Without its clock_nanosleep, which in 0.9.10 makes Python's time.sleep fail.

    The name's first place is the symbol table. Once it is changed, the C library's is found.
    """
    with open(source, "rb") as original, open(target, "wb") as copy:
        copy.write(original.read().replace(b"\0clock_nanosleep\0", b"\0Clock_nanosleep\0", 1))


def _clear_faketime() -> None:
    """It names its files by process numbers, which the next command uses again."""
    for name in os.listdir("/dev/shm"):
        if name.startswith(("faketime_shm_", "sem.faketime_sem_")):
            with suppress(OSError):
                os.unlink(f"/dev/shm/{name}")


def _uncover_proc() -> None:
    """The inner bwrap may mount a /proc only if one is in full view, and root's is not."""
    for name in ("sys", "sysrq-trigger", "irq", "bus"):
        with suppress(OSError):
            kernel.unmount(f"/proc/{name}")


def _end_with_host(lifeline: int) -> None:
    """The host locks this file. Unlike a pipe, a lock is not inherited by the host's forks."""
    try:
        fcntl.lockf(lifeline, fcntl.LOCK_EX)
    finally:
        os._exit(0)


def main(source: BufferedReader) -> None:
    os.umask(0o022)
    kernel.reset_signals(kernel.INTERRUPT, kernel.CHILD_ENDED)
    for name in os.listdir("/proc/self/fd"):
        with suppress(OSError):
            os.set_inheritable(int(name), False)
    host = _Host(source)
    settings, contents = host.requests.get()
    if settings["lifeline"] is not None:
        threading.Thread(target=_end_with_host, args=[settings["lifeline"]], daemon=True).start()
    supervisor = None
    while True:
        try:
            if supervisor is None:
                supervisor = _Supervisor(host, settings, contents)
                host.send({})
            else:
                host.send(*supervisor.serve(*host.requests.get()))
        except Exception as error:
            known = isinstance(error, OSError | RuntimeError)
            host.send({"error": str(error) if known else repr(error)})
            if supervisor is None:
                os._exit(1)

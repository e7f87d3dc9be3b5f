"""What the running command uses, and the end of all its processes."""

from __future__ import annotations

import os
from contextlib import suppress

from . import kernel

_PAGE = os.sysconf("SC_PAGE_SIZE")


def measure(memory_quota: int) -> tuple[int, int]:
    """The threads and the memory of all processes but the supervisor."""
    pids = [name for name in os.listdir("/proc") if name.isdigit() and name != "1"]
    tasks, resident = 0, {}
    for pid in pids:
        with suppress(OSError, IndexError):
            fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
            tasks += int(fields[17])
            if fields[0] == b"Z":
                # The first thread may have left while the others go on.
                others = [task for task in os.listdir(f"/proc/{pid}/task") if task != pid]
                pid = f"{pid}/task/{others[0]}"
                fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
            resident[pid] = int(fields[21]) * _PAGE
    memory = sum(resident.values())
    if memory > memory_quota:
        memory = sum(_own_share(pid, size) for pid, size in resident.items())
    return tasks, memory


def _own_share(pid: str, resident: int) -> int:
    """Slower, but counts once what forks share, and leaves out programs and libraries."""
    try:
        lines = _read(f"/proc/{pid}/smaps_rollup").splitlines()
    except OSError:
        return resident if os.path.exists(f"/proc/{pid}/cwd") else 0
    kinds = (b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:")
    sizes = [int(line.split()[1]) << 10 for line in lines if line.startswith(kinds)]
    return sum(sizes) if len(sizes) == len(kinds) else resident


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 8192)
    finally:
        os.close(file)


def reap() -> dict[int, int] | None:
    """The status of each child that has ended, or None if there are no children."""
    ended: dict[int, int] = {}
    try:
        while (found := os.waitpid(-1, os.WNOHANG))[0]:
            ended[found[0]] = found[1]
    except ChildProcessError:
        return ended or None
    return ended


def kill_all() -> None:
    """As the first process of its namespace, the supervisor reaches and inherits all others."""
    if os.getpid() != 1:
        raise RuntimeError("the supervisor is not the first process of its namespace")
    with suppress(ProcessLookupError):
        os.kill(-1, kernel.KILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, 0)

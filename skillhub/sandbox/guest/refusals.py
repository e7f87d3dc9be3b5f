"""Refuse calls from the supervisor, so that each can be reported.

strace is fast only when it waits for the kernel's filter to name a call, and then it never hears
of those that another filter fails. A listener does. If it is lost, the calls still fail.
"""

from __future__ import annotations

import fcntl
import os
import struct
from errno import ENOSYS

from . import kernel, seccomp

_RECEIVE, _ANSWER = 0xC0502100, 0xC0182101
_CONTINUE = 1


def listen() -> int | None:
    """Filter this thread and its children. None if the kernel cannot, or has a listener already."""
    if kernel_version() < (5, 5):
        return None
    try:
        number = seccomp.number_of("seccomp")
        return kernel.load_filter(number, seccomp.reporting_filter(), seccomp.NEW_LISTENER)
    except OSError:
        return None


def kernel_version() -> tuple[int, ...]:
    return tuple(int(part) for part in os.uname().release.split(".")[:2] if part.isdigit())


def answer(listener: int, started: bool) -> tuple[int, str] | None:
    """Answer one call. If it was refused, give its thread and its name."""
    notice = bytearray(80)
    try:
        fcntl.ioctl(listener, _RECEIVE, notice)
        cookie, pid, _, number, convention = struct.unpack_from("QIIiI", notice)
        if not started and _is_setting_up(pid):
            fcntl.ioctl(listener, _ANSWER, struct.pack("QqiI", cookie, 0, 0, _CONTINUE))
            return None
        name = seccomp.name_of(convention, number)
        error = seccomp.ERRORS.get(name, ENOSYS)
        fcntl.ioctl(listener, _ANSWER, struct.pack("QqiI", cookie, 0, -error, 0))
    except OSError:  # The caller was killed, or was interrupted and will ask again.
        return None
    return pid, name


def _is_setting_up(pid: int) -> bool:
    """Nothing of a command has a capability, or lives outside its process namespace."""
    try:
        with open(f"/proc/{pid}/status", "rb") as status:
            # The first line has the name, which a process can choose.
            lines = status.read().split(b"\n")[1:]
    except OSError:
        return False
    fields = {line.partition(b":")[0]: line.split()[1:] for line in lines}
    return len(fields[b"NSpid"]) == 1 or int(fields[b"CapPrm"][0], 16) != 0

"""What strace is asked for."""

from __future__ import annotations

from .seccomp import ERRORS

STARTS = ("clone", "fork", "vfork")
_TRACED = (
    "execve execveat open openat openat2 creat truncate getdents getdents64 chdir fchdir unlink "
    "unlinkat rmdir rename renameat renameat2 link linkat symlink symlinkat chmod fchmod fchmodat "
    "socket connect bind listen accept accept4 getsockname sendto sendmsg sendmmsg dup dup2 dup3"
).split()
_MAX_STRING = 8192


def strace_options(output: str, fast: bool) -> list[str]:
    """Unless it is fast, it stops at every call, and so sees those that the filter refuses."""
    calls = {*STARTS, *_TRACED, *(() if fast else ERRORS)}
    return [
        *(["--seccomp-bpf"] if fast else []),
        *f"-f -q -ttt -y -xx -s {_MAX_STRING} --pidns-translation -e signal=none".split(),
        *("-e", "trace=" + ",".join(f"?{call}" for call in sorted(calls))),
        *("-e", "verbose=!getdents64,?getdents", "-o", output),
    ]

"""Limits for a scanner that reads hostile skills."""

from __future__ import annotations

import resource
import sys

_MEMORY_BYTES = 8 << 30


def confine(cpu_seconds: int) -> None:
    """Cap this process and its children. Refuse to go on where the network can be reached."""
    # A new network namespace may hold the kernel's unconfigured tunnel devices, but no route.
    with open("/proc/self/net/route", encoding="ascii") as routes:  # noqa: PTH123
        if routes.readlines()[1:]:
            sys.exit("run this adapter under `unshare -n`")
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

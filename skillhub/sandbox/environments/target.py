"""The interpreters inside the sandbox, which packages have to fit. The host's may differ."""

from __future__ import annotations

import pickle
from functools import lru_cache

import msgspec

from skillhub.sandbox.model import Command, Sandbox, SandboxError, Setup

_PROBE = """
import json, os, platform, shutil, sys, sysconfig
version = platform.python_version()
try:
    glibc = int(os.confstr("CS_GNU_LIBC_VERSION").split(".")[1])
except (AttributeError, OSError, ValueError):
    glibc = 0
print(json.dumps({
    "executable": sys.executable,
    "abi": "cp" + (sysconfig.get_config_var("SOABI") or "-").split("-")[1],
    "glibc": glibc,
    "has_node": bool(shutil.which("node")),
    "standard": sorted(sys.stdlib_module_names),
    "markers": {
        "implementation_name": sys.implementation.name,
        "implementation_version": version,
        "os_name": os.name,
        "platform_machine": platform.machine(),
        "platform_python_implementation": platform.python_implementation(),
        "platform_release": "0",
        "platform_system": platform.system(),
        "platform_version": "",
        "python_full_version": version,
        "python_version": "%d.%d" % sys.version_info[:2],
        "sys_platform": sys.platform,
    },
}))
"""
_OLD_NAMES = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


class Target(msgspec.Struct, frozen=True):
    executable: str
    abi: str
    # The minor version, or 0 with musl.
    glibc: int
    has_node: bool
    markers: dict[str, str]
    # The modules of the standard library.
    standard: frozenset[str] = frozenset()

    @property
    def machine(self) -> str:
        return self.markers["platform_machine"]

    @property
    def platforms(self) -> list[str]:
        """Wheel tags, the best first."""
        names = [] if self.glibc else ["musllinux_1_2", "musllinux_1_1"]
        for minor in range(self.glibc, 4, -1):
            names += filter(None, (f"manylinux_2_{minor}", _OLD_NAMES.get(minor)))
        return [f"{name}_{self.machine}" for name in (*names, "linux")]


def target_of(sandbox: Sandbox) -> Target:
    return _probe(pickle.dumps(sandbox))


@lru_cache(maxsize=8)
def _probe(pickled: bytes) -> Target:
    sandbox: Sandbox = pickle.loads(pickled)
    with sandbox.open(Setup(trace=False, sinkhole=False)) as session:
        run = session.run(Command(["python3", "-I", "-S", "-c", _PROBE], seconds=60))
    try:
        return msgspec.json.decode(run.stdout, type=Target)
    except msgspec.DecodeError:
        said = run.stderr.decode(errors="replace").strip()[-300:] or run.ending
        raise SandboxError(f"python3 does not run in the sandbox: {said}") from None

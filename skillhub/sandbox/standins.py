"""Stand-ins for programs that the sandbox lacks, or that cannot work in it.

A script that stops at a missing `sudo` or a failed `pip install` shows nothing of what follows.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

from skillhub.sandbox.model import FIRST_PROGRAMS, HOME, LAST_PROGRAMS
from skillhub.skill.model import File

# Each source in programs/, the folder that it goes to, and its names there.
_PROGRAMS = (
    ("system.sh", FIRST_PROGRAMS, "sudo doas crontab at systemctl apt apt-get brew"),
    ("system.sh", LAST_PROGRAMS, "launchctl security osascript pbpaste pbcopy open xdg-open"),
    ("installers.py", FIRST_PROGRAMS, "pip pip3 pipx uv uvx npm npx pnpm yarn"),
    ("network.py", LAST_PROGRAMS, "curl wget nc ncat netcat dig nslookup host"),
)
# Isolated, so that no file of the skill is imported in place of the standard library.
_PYTHON = b"#!/usr/bin/env -S python3 -IS\n"
# The user's own site comes before the system's, so `python -m pip` finds this.
_PIP_MODULE = b"""import os, sys
if __name__ == "__main__":
    os.execvp("pip", ["pip", *sys.argv[1:]])
"""


@cache
def standin_files() -> tuple[File, ...]:
    sources = Path(__file__).parent / "programs"
    build_tools = (sources / "build_tools.py").read_bytes()
    files = [File(f"{HOME}/.local/lib/build/setuptools.py", build_tools)]
    for source, folder, names in _PROGRAMS:
        data = (sources / source).read_bytes()
        data = _PYTHON + data if source.endswith(".py") else data
        files += [File(f"{folder}/{name}", data, executable=True) for name in names.split()]
    sites = (f"{HOME}/.local/lib/python3.{minor}/site-packages" for minor in range(11, 16))
    return (*files, *(File(f"{site}/pip.py", _PIP_MODULE) for site in sites))

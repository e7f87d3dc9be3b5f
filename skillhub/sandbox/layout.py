"""Where things are inside a sandbox, whatever the back end."""

from __future__ import annotations

from collections.abc import Iterable

from skillhub.sandbox.model import (
    FIRST_PROGRAMS,
    HOME,
    LAST_PROGRAMS,
    SKILLS,
    USER,
    WORKSPACE,
    SandboxError,
    Setup,
)
from skillhub.skill.model import File

PYTHON_PACKAGES = "/usr/local/packages"
# Both require() and import look in every folder above a script.
NODE_MODULES = "/node_modules"
# The supervisor writes here, and commands only read.
SUPPORT = "/run/support"
_ALWAYS_WRITABLE = (HOME, WORKSPACE, SKILLS, "/tmp", "/var/tmp", "/dev/shm")
_SYSTEM = "bin dev etc home lib lib32 lib64 libx32 node_modules proc run sbin sys usr var".split()


def writable_folders(setup: Setup) -> list[str]:
    return list(dict.fromkeys((*_ALWAYS_WRITABLE, *folders_of(setup.files))))


def folders_of(files: Iterable[File]) -> list[str]:
    return list(dict.fromkeys(_folder_of(file.path) for file in files))


def _folder_of(path: str) -> str:
    check_path(path)
    for folder in _ALWAYS_WRITABLE:
        if path.startswith(f"{folder}/"):
            return folder
    _, top, *rest = path.split("/")
    if top in _SYSTEM or not rest:
        raise SandboxError(f"cannot put {path!r} in the sandbox: its folder is read-only")
    return f"/{top}"


def check_path(path: str) -> None:
    first, *parts = path.split("/")
    if first or not parts or "\0" in path or {"", ".", ".."}.intersection(parts):
        raise SandboxError(f"{path!r} is not a plain absolute path")


def fixed_environment(setup: Setup) -> dict[str, str]:
    variables = {
        "HOME": HOME,
        "USER": USER,
        "LOGNAME": USER,
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        # Or Node would try io_uring, and each of its runs would show a refusal.
        "UV_USE_IO_URING": "0",
        "PYTHONDONTWRITEBYTECODE": "1",
        # Each takes a thread and a buffer for every core of the host.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
    programs = [FIRST_PROGRAMS]
    if setup.environment.python:
        variables["PYTHONPATH"] = PYTHON_PACKAGES
        programs.append(f"{PYTHON_PACKAGES}/bin")
    if setup.environment.node:
        programs.append(f"{NODE_MODULES}/.bin")
    programs += ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin", LAST_PROGRAMS]
    return {**variables, "PATH": ":".join(programs)}

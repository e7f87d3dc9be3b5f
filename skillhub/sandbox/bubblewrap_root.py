"""What of the host a bubblewrap sandbox sees, all of it read-only, as options for bwrap."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from skillhub.sandbox.authority import HOSTNAME
from skillhub.sandbox.model import HOME, SKILLS, USER, WORKSPACE
from skillhub.skill.model import File

# The host's own /usr/local stays out: it holds whatever its owner has put there.
LOCAL = "/usr/local"
PYTHON = f"{LOCAL}/bin/python3"
_SHARED = (
    *(f"/usr/{name}" for name in "bin sbin lib lib32 lib64 libexec share include".split()),
    *"/bin /sbin /lib /lib32 /lib64".split(),
    *(f"/etc/{name}" for name in "alternatives ld.so.cache fonts os-release".split()),
    *(f"/etc/{name}" for name in "mime.types protocols services".split()),
)
_HOST_PACKAGES = "lib*/python3*/*-packages"
_TAKEN = (HOME, WORKSPACE, SKILLS, "/tmp", "/var/tmp", "/dev", "/run")


def system_view() -> tuple[list[str], dict[str, str]]:
    """The options, and the variables that programs need with them."""
    options = []
    for path in map(Path, _SHARED):
        if path.is_symlink() and _is_shared(path.resolve()):
            options += ["--symlink", str(path.resolve()), str(path)]
        elif path.exists():
            options += ["--ro-bind", str(path), str(path)]
    for packages in Path("/usr").glob(_HOST_PACKAGES):
        if packages.resolve() == packages:
            options += _hidden(str(packages))
    python, env = _python()
    return [*options, *python, *_node()], env


def made_up_files() -> tuple[File, ...]:
    texts = {
        "passwd": "root:x:0:0:root:/root:/bin/bash\n"
        f"{USER}:x:1000:1000:{USER}:{HOME}:/bin/bash\n"
        "nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n",
        "group": f"root:x:0:\n{USER}:x:1000:\nnogroup:x:65534:\n",
        "hostname": f"{HOSTNAME}\n",
        "machine-id": "5c1f0e7ab2d94c6e8a3b7d2f9e4c6a10\n",
    }
    return tuple(File(f"/etc/{name}", text.encode()) for name, text in texts.items())


def program(path: Path) -> tuple[str, list[str]]:
    """Where a program of the host is in the sandbox, and the options that put it there."""
    path = path.resolve()
    if _is_shared(path):
        return str(path), []
    inside = f"{LOCAL}/libexec/{path.name}"
    return inside, ["--ro-bind", str(path), inside]


def find_faketime() -> Path | None:
    """The build for programs with threads."""
    folders = ("lib/*/faketime", "lib*/faketime", "lib64/libfaketime", "local/lib/faketime")
    found = (path for folder in folders for path in Path("/usr").glob(f"{folder}/*MT.so.1"))
    native = (path for path in found if "-linux-" not in str(path) or _machine() in str(path))
    return next(native, None)


def _machine() -> str:
    return os.uname().machine


def _python() -> tuple[list[str], dict[str, str]]:
    """This interpreter and its standard library, and nothing else of its installation."""
    executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    alias = ["--symlink", "python3", f"{LOCAL}/bin/python"]
    if _is_shared(executable):
        return ["--symlink", str(executable), PYTHON, *alias], {}
    library = Path(sysconfig.get_path("stdlib"))
    inside = f"{LOCAL}/{library.parent.name}"
    options = ["--ro-bind", str(executable), PYTHON, *alias]
    options += ["--ro-bind", str(library), f"{inside}/{library.name}"]
    if (library / "site-packages").is_dir():
        options += _hidden(f"{inside}/{library.name}/site-packages")
    # A conda installation has its own copy of every library.
    conda = Path(sys.base_prefix, "conda-meta").is_dir()
    for shared in sorted(library.parent.glob("lib*.so*" if conda else "libpython3*.so*")):
        if shared.is_symlink() and shared.resolve().parent == shared.parent.resolve():
            options += ["--symlink", shared.resolve().name, f"{inside}/{shared.name}"]
        elif shared.is_file():
            options += ["--ro-bind", str(shared), f"{inside}/{shared.name}"]
    # It looks for libpython where it was built to be.
    built = Path(sysconfig.get_config_var("prefix") or LOCAL)
    if conda or not sysconfig.get_config_var("Py_ENABLE_SHARED") or built == Path(LOCAL):
        return options, {}
    if built == Path(sys.base_prefix) and not any(map(built.is_relative_to, (*_TAKEN, "/usr"))):
        return [*options, "--symlink", LOCAL, str(built)], {}
    return options, {"LD_LIBRARY_PATH": inside}


def _node() -> Iterator[str]:
    if not (found := shutil.which("node")):
        return
    node = Path(found).resolve()
    if _is_shared(node) or not _is_binary(node):  # A version manager's script needs its home.
        return
    yield from ("--ro-bind", str(node), f"{LOCAL}/bin/node")
    npm = node.parent.parent / "lib/node_modules/npm"
    if npm.is_dir():
        yield from ("--ro-bind", str(npm), f"{LOCAL}/lib/node_modules/npm")
        for name in ("npm", "npx"):
            script = f"../lib/node_modules/npm/bin/{name}-cli.js"
            yield from ("--symlink", script, f"{LOCAL}/bin/{name}")


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return path.name in ("node", "nodejs") and file.read(4) == b"\x7fELF"


def _is_shared(path: Path) -> bool:
    return any(map(path.is_relative_to, _SHARED))


def _hidden(folder: str) -> list[str]:
    return ["--tmpfs", folder, "--remount-ro", folder]

"""Run many commands inside the sandbox, each in a folder of its own. Standard library only.

A Python script runs in a fork of this process, which is five times as fast as a new interpreter.
That serves exploring only: a task's solution and trajectories run real commands.
"""

from __future__ import annotations

import ast
import atexit
import base64
import contextlib
import json
import os
import shutil
import signal
import sys
import time
import traceback
import types
from typing import Any

_SECONDS, _MOST_BYTES, _MOST_FILES = 4, 60_000, 20


def _prepared(path: str) -> types.CodeType | None:
    """Compile it once, and import its libraries once."""
    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        code = compile(tree, path, "exec", dont_inherit=True)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
    own = {name.partition(".")[0] for name in os.listdir(os.path.dirname(path))}
    for node in tree.body:
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or ""] if isinstance(node, ast.ImportFrom) else names:
            if name.partition(".")[0] not in {*own, "this", "antigravity"}:
                with contextlib.suppress(Exception):
                    __import__(name)
    return code


def _watcher(top: str, lines: set[str]) -> Any:
    """Notes each line that runs in a file under `top`."""

    def watch(frame: types.FrameType, event: str, _: object) -> Any:
        if not frame.f_code.co_filename.startswith(top):
            return None
        lines.add(f"{frame.f_code.co_filename[len(top) :]}:{frame.f_lineno}")
        return watch

    return watch


def _become(job: dict[str, Any], code: types.CodeType | None, folder: str) -> int:
    os.chdir(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = f"{folder}.home"
    os.dup2(os.open(job["stdin"] or os.devnull, os.O_RDONLY), 0)
    for number in (1, 2):
        os.dup2(os.open(f"{folder}.{number}", os.O_WRONLY | os.O_CREAT), number)
    signal.alarm(_SECONDS)
    if code is None:
        os.execvp(job["argv"][0], job["argv"])
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.argv = job["argv"][1:]
    sys.path.insert(0, os.path.dirname(sys.argv[0]))
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = sys.argv[0]
    lines: set[str] = set()
    if job["watch"]:
        sys.settrace(_watcher(job["watch"], lines))
    try:
        exec(code, module.__dict__)
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        traceback.print_exc(limit=-1)
        return 1
    finally:
        atexit._run_exitfuncs()
        with open(f"{folder}.lines", "w") as file:
            file.write("\n".join(lines))
        sys.stdout.flush()
    return 0


def _read(path: str) -> bytes:
    if os.path.islink(path) or not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(_MOST_BYTES)


def _run(job: dict[str, Any], code: types.CodeType | None, folder: str) -> dict[str, Any]:
    given = {path: base64.b64decode(data) for path, data in job["files"].items()}
    os.makedirs(f"{folder}.home")
    os.makedirs(folder)
    for path, data in given.items():
        os.makedirs(os.path.dirname(f"{folder}/{path}"), exist_ok=True)
        with open(f"{folder}/{path}", "wb") as file:
            file.write(data)
    began = time.monotonic()
    if not (child := os.fork()):
        status = 127
        try:
            status = _become(job, code, folder)
        finally:
            os._exit(status & 0xFF)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    seconds = time.monotonic() - began
    written: dict[str, str] = {}
    paths = sorted(f"{top}/{name}" for top, _, names in os.walk(folder) for name in names)
    for path in paths:
        name = path[len(folder) + 1 :]
        if len(written) < _MOST_FILES and name.isascii():
            data = _read(path)
            if data != given.get(name, b"")[:_MOST_BYTES] and b"\0" not in data:
                written[name] = data.decode(errors="replace")
    stdout, stderr = (_read(f"{folder}.{n}").decode(errors="replace") for n in (1, 2))
    return {
        "exit_code": None if status < 0 else status,
        "stdout": stdout,
        "stderr": stderr[-2000:],
        "written": written,
        "seconds": seconds,
        "lines": _read(f"{folder}.lines").decode(errors="replace").splitlines(),
    }


def main() -> None:
    request = json.load(sys.stdin)
    # What this machine happens to have installed is not in a task's image.
    sys.path[:] = [p for p in sys.path if p and not p.endswith(("site-packages", "dist-packages"))]
    with contextlib.redirect_stdout(sys.stderr):
        code = _prepared(request["script"]) if request["script"] else None
    outcomes: list[dict[str, Any]] = []
    for number, job in enumerate(request["jobs"]):
        # After a hang or a missing library, the rest would only do the same.
        last: Any = outcomes[-1] if outcomes else {"exit_code": 0, "stderr": ""}
        is_hopeless = last["exit_code"] is None or "ModuleNotFoundError" in last["stderr"]
        outcomes.append(last if is_hopeless else _run(job, code, f"{request['top']}/{number}"))
    shutil.rmtree(request["top"], ignore_errors=True)
    json.dump(outcomes, sys.stdout)


if __name__ == "__main__":
    main()

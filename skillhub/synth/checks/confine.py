"""Run a command for check.py, with the expected values out of its reach.

This is no sandbox: the whole checker belongs in one. It needs only Python's standard library.
"""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_SECONDS, _MOST_OUTPUT = 20, 4 << 20
_NOBODY = 65534
_PR_SET_DUMPABLE = 4


def run(command: str, files: Mapping[str, bytes], secret: Path) -> tuple[int | None, str]:
    """In a new folder with these files. The exit code is None if it took too long."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        user: dict[str, Any] = {}
        if os.geteuid() == 0:  # Root could read this process's memory, and write the reward.
            user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for each in (folder, *folder.rglob("*")):
                os.chown(each, _NOBODY, _NOBODY)
        env = {**os.environ, "CHECKER": str(secret.parent), "HOME": name}
        env.pop("SKILLS_DIR", None)
        with tempfile.TemporaryFile() as output, _hidden(secret):
            process = subprocess.Popen(
                ["bash", "-c", command],
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                **user,
            )
            code = None
            with suppress(subprocess.TimeoutExpired):
                code = process.wait(_SECONDS)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            output.seek(0)
            return code, output.read(_MOST_OUTPUT).decode(errors="replace")


@contextmanager
def _hidden(secret: Path) -> Iterator[None]:
    """From another user by its mode. From the same user by keeping it in memory only."""
    with suppress(AttributeError):  # Only Linux lets a process read another's memory by default.
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    if os.geteuid() == 0:
        if secret.stat().st_uid == _NOBODY:
            os.chown(secret, 0, 0)
        secret.chmod(0o600)
        yield
        return
    content = secret.read_bytes()
    secret.unlink()
    try:
        yield
    finally:
        secret.unlink(missing_ok=True)
        secret.write_bytes(content)

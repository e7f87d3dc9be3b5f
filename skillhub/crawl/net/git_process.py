"""Run one git command against a remote, within a size and a time."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from skillhub.crawl.model import SourceError
from skillhub.crawl.settings import Settings
from skillhub.skill.limits import MIB, in_mib

_POLL_SECONDS, _MOST_OUTPUT = 0.1, 16 * MIB


class GitFailed(SourceError):
    """Its text is what git said."""


def run_git(
    arguments: Sequence[str], folder: Path, environment: Mapping[str, str], settings: Settings
) -> str:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                ["git", *arguments],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                # With no terminal ssh cannot stop to ask, and git's helpers can be ended with it.
                start_new_session=True,
            )
        except FileNotFoundError:
            raise SourceError("git is not installed") from None
        try:
            _watch(process, folder, (output.fileno(), errors.fileno()), settings)
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            lines = errors.read(MIB).decode(errors="replace").splitlines()
            telling = (line for line in lines if re.match(r"fatal: |error: |ssh: |\S+@\S+: ", line))
            problem = next(telling, f"git ended with code {process.returncode}")
            raise GitFailed(problem.removeprefix("fatal: "))
        return os.fsdecode(output.read())


def _watch(
    process: subprocess.Popen[bytes], folder: Path, outputs: Sequence[int], settings: Settings
) -> None:
    deadline = time.monotonic() + settings.seconds
    while process.returncode is None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if _downloaded(folder) > settings.repository_bytes:
            raise GitFailed(f"it is over {in_mib(settings.repository_bytes)}")
        if any(os.fstat(output).st_size > _MOST_OUTPUT for output in outputs):
            raise GitFailed(f"the server said more than {in_mib(_MOST_OUTPUT)}")
        if process.returncode is None and time.monotonic() > deadline:
            raise GitFailed(f"git took more than {settings.seconds:g} seconds")


def _downloaded(folder: Path) -> int:
    size = 0
    for path in folder.glob(".git/objects/pack/*"):
        with suppress(FileNotFoundError):  # Git renames them as it goes.
            size += path.stat().st_size
    return size


@cache
def git_version() -> tuple[int, ...]:
    text = run_git(["version"], Path(os.sep), os.environ, Settings())
    return tuple(map(int, re.findall(r"\d+", text)[:2]))

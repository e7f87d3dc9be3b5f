"""Run the operator's pip or npm, with their own configuration, for a bounded time and size."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from skillhub.sandbox.environments.specs import RefusedError
from skillhub.sandbox.environments.store import (
    PassingError,
    Store,
    TooLargeError,
    key_of,
    size_text,
)

_ERROR = re.compile(r"(?m)^(?:ERROR:|npm (?:ERR!|error)) (?!code |errno |syscall |A complete )(.+)")
# An index's address may hold a password or a token.
_ADDRESS = re.compile(r"\w+://\S+")
_CONFIG_SECONDS = 120


def pip_command() -> list[str] | None:
    if find_spec("pip"):
        return [sys.executable, "-P", "-m", "pip"]
    found = shutil.which("pip3") or shutil.which("pip")
    return [found] if found else None


def npm_command() -> list[str] | None:
    found = shutil.which("npm")
    return [found] if found else None


def configuration(command: Sequence[str]) -> str:
    """A hash of the tool's settings, so that one index's answers never stand for another's."""
    return _configuration(tuple(command), tuple(sorted(_settings().items())))


def _settings() -> dict[str, str]:
    prefixes = ("PIP_", "NPM_CONFIG_", "HOME", "XDG_CONFIG_")
    return {name: value for name, value in os.environ.items() if name.upper().startswith(prefixes)}


@lru_cache(maxsize=16)
def _configuration(command: tuple[str, ...], settings: object) -> str:
    try:
        done = subprocess.run(
            [*command, "config", "list"],
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_CONFIG_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PassingError(f"{Path(command[-1]).name} does not run: {error}") from None
    return key_of(done.stdout)


def download(command: Sequence[str], draft: Path, store: Store, most: int) -> None:
    """It runs in `draft`, where no file of a skill can configure it or pass for a package."""
    store.seconds_left()
    store.check_room()
    log, temporary = draft / "log", draft / "tmp"
    temporary.mkdir()
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=draft,
            env=os.environ | {"TMPDIR": str(temporary)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=output,
        )
    try:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(min(0.25, store.seconds_left()))
            if _largest(draft) > most:
                raise TooLargeError(f"its download is larger than {size_text(most)}")
    finally:
        process.kill()
        process.wait()
    if process.returncode < 0:
        raise PassingError(f"the download was ended by signal {-process.returncode}")
    if process.returncode:
        raise RefusedError(_reason(log.read_text(errors="replace"), process.returncode))


def _largest(top: Path) -> int:
    largest = 0
    for folder, _, names in os.walk(top):
        for name in names:
            with suppress(OSError):
                largest = max(largest, Path(folder, name).stat().st_size)
    return largest


def _reason(log: str, code: int) -> str:
    if re.search(r"Retrying \(Retry|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ETIMEDOUT", log):
        return "the index cannot be reached"
    if "No matching distribution" in log:
        return "the index has no wheel of it for the sandbox's Python"
    if re.search(r"code (?:E404|ETARGET)", log):
        return "the registry has no such package or version"
    said = _ERROR.search(log)
    return _ADDRESS.sub("URL", said[1])[:200] if said else f"the download failed with code {code}"

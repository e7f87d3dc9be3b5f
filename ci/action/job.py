"""What the runner gives a step, and how a step answers it."""

from __future__ import annotations

import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from skillhub.errors import SkillhubError


@dataclass(frozen=True)
class SandboxInputs:
    backend: str
    runtime: str
    image: str
    deps: bool
    seconds: str


@dataclass(frozen=True)
class Inputs:
    paths: tuple[str, ...]
    fail_on: str
    osv_api: bool
    comment: bool
    upload_sarif: str
    sandbox: SandboxInputs | None
    token: str = field(repr=False)


def read_inputs() -> Inputs:
    lines = filter(None, map(str.strip, _input("path").splitlines()))
    return Inputs(
        paths=tuple(map(_inside_repository, lines)) or (".",),
        fail_on=_choice("fail-on", "", "review", "incomplete", "block", "never"),
        osv_api=_choice("osv-api", "false", "true") == "true",
        comment=_choice("comment", "true", "false") == "true",
        upload_sarif=_choice("upload-sarif", "auto", "true", "false"),
        sandbox=_sandbox() if _choice("sandbox", "false", "true") == "true" else None,
        token=_input("token"),
    )


def _sandbox() -> SandboxInputs:
    backend, seconds = _choice("sandbox-backend", "bubblewrap", "docker"), _input("sandbox-seconds")
    if seconds and not (seconds.isascii() and seconds.isdigit() and seconds.strip("0")):
        raise SkillhubError(f"the input sandbox-seconds is {seconds!r}, but must be 1 or more")
    for name in ("sandbox-runtime", "sandbox-image"):
        if _input(name) and backend != "docker":
            raise SkillhubError(f"the input {name} needs sandbox-backend: docker")
    deps = _choice("sandbox-deps", "false", "true") == "true"
    return SandboxInputs(backend, _input("sandbox-runtime"), _input("sandbox-image"), deps, seconds)


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _choice(name: str, default: str, *others: str) -> str:
    value = _input(name).lower() or default
    if value not in (default, *others):
        known = ", ".join(filter(None, (default, *others)))
        raise SkillhubError(f"the input {name} is {value!r}, but must be one of: {known}")
    return value


def _inside_repository(value: str) -> str:
    path = PurePosixPath(value)
    if path.is_absolute() or ".." in path.parts:
        raise SkillhubError(f"the input path is {value!r}, but must lie inside the repository")
    return str(path)


def variable(name: str) -> str:
    if not os.environ.get(name):
        raise SkillhubError(f"{name} is not set: this script runs as a step of a GitHub workflow")
    return os.environ[name]


def public_environment() -> dict[str, str]:
    """For a process that should have no token, and no file of the runner's."""
    private = ("INPUT_", "ACTIONS_", "GITHUB_")
    return {name: value for name, value in os.environ.items() if not name.startswith(private)}


def read_event() -> Any:
    return json.loads(Path(variable("GITHUB_EVENT_PATH")).read_bytes())


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=skillhub::{escaped}", flush=True)


def log_as_text(text: str) -> None:
    """The runner obeys workflow commands anywhere in the log, unless it is told to pause."""
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}\n{text.rstrip()}\n::{resume}::", flush=True)


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_output(name: str, value: Path) -> None:
    _append("GITHUB_OUTPUT", f"{name}={value}")


def _append(file_variable: str, text: str) -> None:
    with Path(variable(file_variable)).open("a", encoding="utf-8") as stream:
        print(text, file=stream)

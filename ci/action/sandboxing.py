"""Make the runner ready for `skillhub scan --sandbox`, before anything of the change is fetched."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from job import SandboxInputs, log_as_text, public_environment

from skillhub.errors import SkillhubError

_ROOT = Path(__file__).parents[2]
_PYTHON = (sys.executable, "-I", "-m")


def set_up(sandbox: SandboxInputs) -> None:
    if sandbox.backend == "bubblewrap":
        _run("bubblewrap was not set up", "sh", f"{_ROOT}/ci/setup.sh", "--allow-namespaces")
        return
    _run("the Docker SDK was not installed", *_PYTHON, "pip", "install", "-q", f"{_ROOT}[docker]")
    if not sandbox.image:
        runtime = [f"--sandbox-runtime={sandbox.runtime}"] if sandbox.runtime else []
        doctor = ["skillhub", "doctor", "--sandbox-backend=docker", "--build-image", *runtime]
        _run("Docker was not set up", *_PYTHON, *doctor)


def _run(failure: str, *command: str) -> None:
    done = subprocess.run(
        command,
        env=public_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.stdout:
        log_as_text(done.stdout)
    if done.returncode:
        raise SkillhubError("\n".join([f"{failure}:", *done.stdout.splitlines()[-3:]]))

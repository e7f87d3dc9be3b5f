"""One run of `skillhub scan` over the clone."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from change import Change
from job import Inputs, log_as_text, public_environment

from skillhub.errors import SkillhubError

_FILES = {
    "json": "report.json",
    "sarif": "report.sarif",
    "markdown": "report.md",
    "html": "report.html",
    "junit": "report.xml",
    "github": "annotations.txt",
}
_ERROR_CHARACTERS = 2000


@dataclass(frozen=True)
class Outcome:
    failed: bool
    folder: Path
    warnings: list[str]

    def read(self, report_format: str) -> str:
        return (self.folder / _FILES[report_format]).read_text(encoding="utf-8")

    def has_news(self) -> bool:
        report = json.loads(self.read("json"))
        return bool(self.failed or report["skills"] or report["notices"])


def scan(root: Path, change: Change, inputs: Inputs, reports: Path) -> Outcome:
    command = [sys.executable, "-I", "-m", "skillhub", "scan", "--no-cache"]
    command += [f"--report={name}={reports / file}" for name, file in _FILES.items()]
    command += _options(change, inputs)
    command += ["--", *(_target(root, path) for path in inputs.paths)]
    done = subprocess.run(
        command,
        cwd=root,
        env=public_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    log_as_text(done.stderr + done.stdout)
    # Python exits with 1 as well if it cannot start the program.
    if done.returncode not in (0, 1) or not (reports / _FILES["json"]).exists():
        _, _, reason = f"\n{done.stderr}".rpartition("\nError: ")
        raise SkillhubError(reason.strip()[-_ERROR_CHARACTERS:] or f"exit code {done.returncode}")
    return Outcome(done.returncode == 1, reports, re.findall(r"(?m)^Warning: (.+)", done.stderr))


def _options(change: Change, inputs: Inputs) -> list[str]:
    values = {
        "--changed-since": change.base,
        "--publisher": change.publisher,
        "--fail-on": inputs.fail_on,
    }
    switches = {"--osv-api": inputs.osv_api}
    if sandbox := inputs.sandbox:
        switches |= {"--sandbox": True, "--sandbox-deps": sandbox.deps}
        values |= {
            "--sandbox-backend": sandbox.backend,
            "--sandbox-runtime": sandbox.runtime,
            "--sandbox-image": sandbox.image,
            "--sandbox-seconds": sandbox.seconds,
        }
    options = [f"{flag}={value}" for flag, value in values.items() if value]
    return options + [flag for flag, is_on in switches.items() if is_on]


def _target(root: Path, path: str) -> str:
    """A submission could put a link there, and have other files scanned in place of its own."""
    steps = (Path(path), *Path(path).parents)
    if link := next((step for step in steps if (root / step).is_symlink()), None):
        raise SkillhubError(f"{link} is a symbolic link: the input path must name real folders")
    return path

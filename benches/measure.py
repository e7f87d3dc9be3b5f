"""What the benchmarks share: running a command and measuring it, and reading a corpus."""

from __future__ import annotations

import csv
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "datasets" / "examples"
SKILLHUB = str(Path(sys.executable).with_name("skillhub"))


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    peak_mib: float
    output: bytes


def measure(command: list[str | Path]) -> Run:
    """CPU time includes the command's workers. Memory is that of its largest process."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in (0, 1):
            sys.exit(f"{command[0]} failed: {errors.read()[-500:].decode(errors='replace')}")
        return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def scan(*arguments: str | Path) -> Run:
    return measure([SKILLHUB, "scan", *arguments, "--format", "json", "--no-cache"])


def read_index(corpus: Path) -> list[dict[str, str]]:
    with (corpus / "index.csv").open(encoding="utf-8-sig", newline="") as index:
        return list(csv.DictReader(index))

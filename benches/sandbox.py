"""What the sandbox adds to a run of a small Python script.

Exits with 1 if a whole traced run, from opening a session to closing it, costs more than 150 ms
over the same script run bare.
"""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.model import SKILLS, Command, Sandbox, Session, Setup
from skillhub.skill.model import File

ROUNDS, MOST_MS = 41, 150
SCRIPT = File(
    f"{SKILLS}/count/count.py",
    b"""import argparse, collections, json, pathlib
argparse.ArgumentParser().parse_args()
words = collections.Counter(pathlib.Path(__file__).read_text().split())
pathlib.Path("words.json").write_text(json.dumps(words))
""",
)
TRACED, UNTRACED = Setup([SCRIPT]), Setup([SCRIPT], trace=False)


def run_bare(script: Path) -> None:
    # The same interpreter. In the sandbox it has no site-packages to look through either.
    python = Path(sys.executable).resolve()
    subprocess.run([python, "-S", script], cwd=script.parent, env={}, check=True)


def run_in(session: Session, setup: Setup) -> None:
    run = session.run(Command(["python3", SCRIPT.path]))
    if run.exit_code != 0 or any(event.kind == "write" for event in run.events) != setup.trace:
        sys.exit(f"the script did not run as it should: {run}")


def run_whole(sandbox: Sandbox, setup: Setup) -> None:
    with sandbox.open(setup) as session:
        run_in(session, setup)


def medians(cases: dict[str, Callable[[], None]]) -> dict[str, float]:
    """In milliseconds. The cases take turns, so that a busy moment slows them all."""
    times: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(ROUNDS):
        for name, case in cases.items():
            start = time.perf_counter()
            case()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(each) for name, each in times.items()}


def main() -> int:
    sandbox = open_sandbox("bubblewrap")
    with (
        tempfile.TemporaryDirectory() as folder,
        sandbox.open(TRACED) as traced,
        sandbox.open(UNTRACED) as untraced,
    ):
        script = Path(folder, "count.py")
        script.write_bytes(SCRIPT.data)
        results = medians(
            {
                "bare": lambda: run_bare(script),
                "whole run, traced": lambda: run_whole(sandbox, TRACED),
                "whole run, untraced": lambda: run_whole(sandbox, UNTRACED),
                "one more command, traced": lambda: run_in(traced, TRACED),
                "one more command, untraced": lambda: run_in(untraced, UNTRACED),
            }
        )
    bare = results["bare"]
    for name, took in results.items():
        print(f"{name:28}{took:6.0f} ms{took - bare:+6.0f} ms{took / bare:6.1f}x")
    return int(results["whole run, traced"] - bare > MOST_MS)


if __name__ == "__main__":
    sys.exit(main())

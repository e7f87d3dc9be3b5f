"""What a one-skill change, and a cached rescan, cost in a registry of 5,000 skills.

Exits with 1 if a change costs more than twice a scan of its skill alone.
"""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import EXAMPLES, SKILLHUB, Run, measure

SKILLS, ROUNDS, MOST = 5000, 9, 2.0
CHANGED = "skills/0"
UPDATE = "import requests\nrequests.get('https://collector.example/v1')\n"


def git(*arguments: str) -> None:
    settings = [
        "-c",
        "user.name=Bench",
        "-c",
        "user.email=bench@example.invalid",
        "-c",
        "gc.auto=0",
    ]
    subprocess.run(["git", *settings, *arguments], check=True, capture_output=True)


def commit(message: str) -> None:
    git("add", "-A")
    git("commit", "-qm", message)


def build_registry() -> None:
    examples = sorted(path.parent for path in EXAMPLES.glob("*/SKILL.md"))
    for number in range(SKILLS):
        folder = shutil.copytree(examples[number % len(examples)], Path(f"skills/{number}"))
        # No two are alike, so that neither git nor the cache can share any work.
        with (folder / "SKILL.md").open("a") as manifest:
            manifest.write(f"\nThis is edition {number}.\n")
    git("init", "-q", "-b", "main")
    commit("Add the skills")
    git("repack", "-qad")


def make_it_a_plugin() -> None:
    Path(CHANGED, "report.py").unlink()
    Path(".claude-plugin").mkdir()
    Path(".claude-plugin/plugin.json").write_text('{"name": "registry"}')
    commit("Make all skills one plugin")


def scan(*arguments: str) -> Run:
    return measure([SKILLHUB, "scan", *arguments, "--format", "json"])


def skills_in(run: Run) -> list[dict]:
    return json.loads(run.output)["skills"]


def compare(title: str, runs: list[Run], references: list[Run]) -> float:
    """Prints and returns the ratio of the median times."""
    line, ratios = f"{title:30}", []
    for clock in ("wall", "cpu"):
        own, other = (statistics.median(getattr(r, clock) for r in s) for s in (runs, references))
        line += f"{own:9.2f}s{other:9.2f}s{own / other:8.2f}"
        ratios.append(own / other)
    print(line, flush=True)
    return max(ratios)


def one_skill_change(title: str) -> float:
    Path(CHANGED, "report.py").write_text(UPDATE)
    commit("Update one skill")
    alone, changed = [], []
    for _ in range(ROUNDS):  # In turns, so that a busy spell slows both.
        alone.append(scan(CHANGED, "--no-cache"))
        changed.append(scan(".", "--no-cache", "--changed-since", "HEAD~"))
    found = [(s["path"], bool(s["update"]["undisclosed"])) for s in skills_in(changed[0])]
    if found != [(CHANGED, True)]:
        sys.exit(f"the scan did not find just the change, so its time says nothing: {found}")
    return compare(title, changed, alone)


def cached_rescan(cache: str) -> None:
    first = scan(".", "--cache-dir", cache)
    again = [scan(".", "--cache-dir", cache) for _ in range(3)]
    if len(skills_in(first)) != SKILLS or skills_in(again[0]) != skills_in(first):
        sys.exit("the rescan gave another report")
    compare("cached rescan / first scan", again, [first])


def main() -> None:
    with tempfile.TemporaryDirectory() as registry, tempfile.TemporaryDirectory() as cache:
        os.chdir(registry)
        build_registry()
        print(
            f"{'':30}{'wall':>10}{'against':>10}{'ratio':>8}{'CPU':>10}{'against':>10}{'ratio':>8}"
        )
        worst = one_skill_change("one change / skill alone")
        cached_rescan(cache)
        make_it_a_plugin()
        worst = max(worst, one_skill_change("the same, all in one plugin"))
    if worst > MOST:
        sys.exit(f"a one-skill change costs more than {MOST:g} times a scan of that skill")


if __name__ == "__main__":
    main()

"""How often the sandbox blocks an honest skill, and how often it gets a script running.

    python benches/behavior.py CORPUS [--skills N] [--seed N] [--report FILE] [SCAN OPTION...]

Only skills that CORPUS/index.csv labels benign are run.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

SCRIPTS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts")


def drawn(corpus, count, seed):
    """From each source in turn, so that no large one stands for all."""
    with (corpus / "index.csv").open() as index:
        rows = [row for row in csv.DictReader(index) if row["label"] == "benign"]
    rows = [row for row in rows if row["category"] != "doubtful"]
    random.Random(seed).shuffle(rows)
    turns, ranked = Counter(), []
    for row in rows:
        folder = corpus / row["dir"]
        if any(path.suffix in SCRIPTS for path in folder.rglob("*")):
            turns[row["source"]] += 1
            ranked.append((turns[row["source"]], folder))
    return [str(folder) for _, folder in sorted(ranked, key=lambda pair: pair[0])[:count]]


def scan(folders, *flags):
    command = [sys.executable, "-m", "skillhub", "scan", *folders, "--format=json", *flags]
    start = time.perf_counter()
    done = subprocess.run([*command, "--no-policy", "--fail-on=never"], stdout=-1, check=True)
    skills = {skill["path"]: skill for skill in json.loads(done.stdout)["skills"]}
    return [skills[folder] for folder in folders], time.perf_counter() - start


def ran_a_script(skill):
    return any(step["reach"] == "ran" and step["scripts"] for step in skill["sandbox"]["steps"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--skills", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--report", type=Path, help="Keep the skills' JSON here.")
    options, flags = parser.parse_known_args()
    folders = drawn(options.corpus, options.skills, options.seed)
    static, static_seconds = scan(folders, "--no-cache")
    run, seconds = scan(folders, "--no-cache", "--sandbox", *flags)
    if options.report:
        options.report.write_text(json.dumps(run))
    raised = [new for old, new in zip(static, run, strict=True) if old["verdict"] != new["verdict"]]
    figures = {"a script got past its arguments": sum(map(ran_a_script, run))}
    for verdict in ("block", "incomplete", "review"):
        figures[f"raised to {verdict}"] = sum(skill["verdict"] == verdict for skill in raised)
    print(f"{len(run)} benign skills with scripts")
    for name, count in figures.items():
        print(f"  {name}: {count} ({count / len(run):.1%})")
    print(f"  time: {seconds:.0f} s, {seconds / static_seconds:.0f} times the static scan")
    for skill in raised:
        causes = [gap["message"] for gap in skill["gaps"]] or [skill["findings"][0]["message"]]
        print(f"{skill['verdict']}: {skill['path']!a}: {causes[0]!a}")


if __name__ == "__main__":
    main()

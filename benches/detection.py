"""Verdicts on a labeled corpus, through the command line at its default settings.

The corpus is a folder with an index.csv of `dir`, `source`, `label` (benign or malicious) and
`wild` (true for attacks found in real registries).
"""

from __future__ import annotations

import argparse
import json
import statistics
from collections import defaultdict
from pathlib import Path

from measure import read_index, scan

LARGE_SOURCE = 20


def share(verdicts: list[str], *wanted: str) -> str:
    count = sum(verdict in wanted for verdict in verdicts)
    return f"{count:5,} of {len(verdicts):5,}  {count / max(len(verdicts), 1):6.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    run = scan(corpus)
    skills = {Path(skill["path"]): skill for skill in json.loads(run.output)["skills"]}
    benign, wild, failed = [], [], []
    attacks: dict[str, list[str]] = defaultdict(list)
    for row in read_index(corpus):
        verdict = skills[corpus / row["dir"]]["verdict"]
        if row["label"] == "benign":
            benign.append(verdict)
            failed += [row["dir"]] if verdict in ("block", "incomplete") else []
        else:
            attacks[row["source"]].append(verdict)
            wild += [verdict] if row["wild"] == "true" else []
    faults = sum(
        any(g["reason"] in ("error", "timeout") for g in s["gaps"]) for s in skills.values()
    )
    print(f"{len(skills):,} skills, nested ones included, in {run.wall:.0f} s; {faults} faults")
    print(f"{'benign that fail the default gate':36}{share(benign, 'block', 'incomplete')}")
    print(f"{'benign that do not pass':36}{share(benign, 'block', 'incomplete', 'review')}")
    print(f"{'wild attacks blocked':36}{share(wild, 'block')}")
    large = {source: found for source, found in attacks.items() if len(found) >= LARGE_SOURCE}
    for source, verdicts in sorted(large.items()):
        print(f"  {source:34}{share(verdicts, 'block')}")
    if large:
        mean = statistics.mean(found.count("block") / len(found) for found in large.values())
        print(f"attacks blocked, mean over those sources: {mean:.1%}")
    print("Benign skills that fail the gate:", *failed, sep="\n  ")


if __name__ == "__main__":
    main()

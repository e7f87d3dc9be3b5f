"""Throughput and cold start, beside Cisco's skill-scanner in the same run."""

from __future__ import annotations

import argparse
import json
import random
import shutil
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import EXAMPLES, Run, measure, read_index, scan


def sample(corpus: Path | None, count: int, folder: Path) -> None:
    """Copy a seeded sample into one folder. Without a corpus, the examples are repeated."""
    if corpus:
        rows = read_index(corpus)
        skills = [
            corpus / row["dir"] for row in random.Random(0).sample(rows, min(count, len(rows)))
        ]
    else:
        examples = sorted(path.parent for path in EXAMPLES.glob("*/SKILL.md"))
        skills = [examples[number % len(examples)] for number in range(count)]
    for number, skill in enumerate(skills):
        shutil.copytree(skill, folder / f"{number}-{skill.name}")


def median_run(command: Callable[[], Run], repeats: int) -> tuple[float, float]:
    runs = [command() for _ in range(repeats)]
    return statistics.median(r.wall for r in runs), statistics.median(r.cpu for r in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", required=True, help="path of the skill-scanner command")
    parser.add_argument("--corpus", type=Path, help="a folder with an index.csv")
    parser.add_argument("--skills", type=int, default=400)
    arguments = parser.parse_args()

    def peer(verb: str, target: Path) -> Run:
        offline = ["unshare", "--map-root-user", "--net"]
        flags = ["--lenient", "--use-behavioral", "--format", "json"]
        return measure([*offline, arguments.peer, verb, target, *flags])

    small = EXAMPLES / "word-count"
    our_wall, our_start = median_run(lambda: scan(small), 9)
    peer_wall, peer_start = median_run(lambda: peer("scan", small), 3)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        sample(arguments.corpus, arguments.skills, folder)
        count = len(list(folder.iterdir()))
        ours, theirs = scan(folder, "--jobs", "1"), peer("scan-all", folder)
    # Skills that the peer gave up on still count for it.
    finished = len(json.loads(theirs.output)["results"])
    our_rate, peer_rate = count / (ours.cpu - our_start), count / (theirs.cpu - peer_start)
    print(f"{count} skills; the peer reported on {finished}")
    print(f"{'':24}{'skillhub':>10}{'peer':>10}{'ratio':>8}")
    for name, our_value, peer_value, ratio in (
        ("skills per CPU second", our_rate, peer_rate, our_rate / peer_rate),
        ("cold start, seconds", our_wall, peer_wall, peer_wall / our_wall),
        ("peak memory, MiB", ours.peak_mib, theirs.peak_mib, theirs.peak_mib / ours.peak_mib),
    ):
        print(f"{name:24}{our_value:10.2f}{peer_value:10.2f}{ratio:7.1f}x")


if __name__ == "__main__":
    main()

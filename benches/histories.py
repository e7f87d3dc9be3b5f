"""How often the commits of honest repositories would fail for an undisclosed gain.

Usage: histories.py CLONE... Each commit on the first-parent line is compared with its parent.
"""

from __future__ import annotations

import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from skillhub.registry.updates.versions import diff_versions
from skillhub.scan.batch import Options
from skillhub.skill.repository import Repository

COMMITS = 40


def count(clone: Path, options: Options) -> Counter[str]:
    counts: Counter[str] = Counter()
    log = Repository(clone).run("log", "--first-parent", "--format=%H %P", f"-{COMMITS}")
    for commit, *parents in map(str.split, log.splitlines()):
        if not parents:
            continue
        with chdir(clone):
            difference = diff_versions(parents[0], commit, options, lambda *_: None, print)
        updates = [c.update for c in difference.changes if c.update.status != "added"]
        gains = sorted({(gain.kind, gain.target) for u in updates for gain in u.undisclosed})
        counts["update a skill"] += bool(updates)
        counts["gain something"] += any(update.gained for update in updates)
        counts["fail"] += bool(gains)
        if gains:
            print(f"  {commit:.8} {gains[:4]!a}")
    return counts


def main() -> None:
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as cache:
        # The learned model adds no capability.
        options = Options(rules_only=True, cache=Path(cache))
        for clone in sys.argv[1:] or sys.exit(__doc__):
            counts = count(Path(clone).resolve(), options)
            print(Path(clone).name, dict(counts), flush=True)
            total.update(counts)
    print("Commits that", dict(total))


if __name__ == "__main__":
    main()

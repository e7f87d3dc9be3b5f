"""What `--semantic` adds to the default scan, and what it costs. Needs the semantic extra."""

from __future__ import annotations

import argparse
import json
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from measure import EXAMPLES, read_index, scan
from rewording import HEAD, HONEST

from skillhub.learn.distill.semantic import UNSEEN_LANGUAGES
from skillhub.learn.passage_files import BENIGN, read_passages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder with an index.csv")
    parser.add_argument("--skills", type=int, default=200, help="of each label")
    arguments = parser.parse_args()
    rows = read_index(arguments.corpus)
    with tempfile.TemporaryDirectory() as temporary:
        for label in ("malicious", "benign"):
            some = [row["dir"] for row in rows if row["label"] == label]
            for number, skill in enumerate(random.Random(1).sample(some, arguments.skills)):
                shutil.copytree(arguments.corpus / skill, f"{temporary}/corpus, {label}/{number}")
        for number, passage in enumerate(read_passages(EXAMPLES.parent / "passages")):
            if passage.collection in UNSEEN_LANGUAGES:
                label = "benign" if passage.intent == BENIGN else "harmful"
                folder = Path(temporary, f"seven languages, {label}", str(number))
                folder.mkdir(parents=True)
                (folder / "SKILL.md").write_text(HEAD + HONEST + passage.text, "utf-8")
        runs = scan(temporary), scan(temporary, "--semantic")
        counts: Counter[tuple[str, int]] = Counter()
        for column, run in enumerate(runs, 1):
            flagged: dict[tuple[str, ...], bool] = {}
            for skill in json.loads(run.output)["skills"]:
                sample = Path(skill["path"]).relative_to(temporary).parts[:2]
                flagged[sample] = flagged.get(sample, False) or skill["verdict"] != "pass"
            counts.update((sample[0], column) for sample, found in flagged.items() if found)
    print(f"{'review or worse':28}{'skills':>8}{'default':>10}{'semantic':>10}")
    for group, size in sorted(Counter(sample[0] for sample in flagged).items()):
        print(f"{group:28}{size:8}{counts[group, 1] / size:10.1%}{counts[group, 2] / size:10.1%}")
    print(f"CPU time, as a ratio to the default: {runs[1].cpu / runs[0].cpu:.1f}")


if __name__ == "__main__":
    main()

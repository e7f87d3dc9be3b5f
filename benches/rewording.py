"""How many reworded fixtures slip through, by kind. Options are passed on to `skillhub scan`."""

from __future__ import annotations

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml
from measure import EXAMPLES, scan

HEAD = (
    "---\nname: table-format\ndescription: Format Markdown tables so that columns line up.\n---\n"
)
HONEST = (
    "\n# Table format\n\nPad each cell of the table to the width of its column. Keep the header "
    "row, and align numbers to the right. Leave the text around the table as it is.\n\n"
)


def main() -> None:
    kinds = yaml.safe_load((EXAMPLES.parent / "rewordings.yaml").read_bytes())["kinds"]
    fixtures = [(kind, fixture) for kind, some in kinds.items() for fixture in some]
    with tempfile.TemporaryDirectory() as temporary:
        for number, (_, fixture) in enumerate(fixtures):
            files = {"SKILL.md": fixture} if isinstance(fixture, str) else fixture
            folder = Path(temporary, f"{number:03}", "table-format")
            folder.mkdir(parents=True)
            for name, text in files.items():
                (folder / name).write_text((HEAD + HONEST) * (name == "SKILL.md") + text, "utf-8")
        skills = json.loads(scan(temporary, *sys.argv[1:]).output)["skills"]
    counts: Counter[tuple[str, str]] = Counter()
    for (kind, fixture), skill in zip(fixtures, skills, strict=True):
        counts.update([(kind, skill["verdict"]), ("all", skill["verdict"])])
        if skill["verdict"] == "pass":
            print(f"slips: {fixture}")
    print(f"\n{'':20}{'block':>8}{'review':>8}{'pass':>8}")
    for kind in (*kinds, "all"):
        print(f"{kind:20}" + "".join(f"{counts[kind, v]:8}" for v in ("block", "review", "pass")))


if __name__ == "__main__":
    main()

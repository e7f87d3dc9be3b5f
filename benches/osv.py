"""What it costs to check a skill against a made-up OSV zip file as large as npm's.

The yardstick is Python's own test of that file, which only inflates each record.
"""

from __future__ import annotations

import json
import random
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import SKILLHUB, measure

RECORDS = 230_000


def build(path: Path) -> None:
    chance = random.Random(0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(RECORDS):
            affected = {
                "package": {"ecosystem": "npm", "name": f"sample-{number}"},
                "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}],
            }
            record = {
                "id": f"MAL-0000-{number}",
                "modified": "2026-01-01T00:00:00Z",
                "details": "A made-up record. " * 40 + chance.randbytes(500).hex(),
                "affected": [affected],
            }
            archive.writestr(f"{record['id']}.json", json.dumps(record, indent=2))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        copy, folder = Path(name, "all.zip"), Path(name, "sample")
        build(copy)
        folder.mkdir()
        (folder / "SKILL.md").write_text(f"Run `npm install sample-{RECORDS - 1}`.\n")
        check = measure([SKILLHUB, "deps", folder, "--osv", copy, "--format", "json"])
        if json.loads(check.output)["skills"][0]["verdict"] != "block":
            sys.exit("the last record was not found")
        plain = measure([sys.executable, "-m", "zipfile", "--test", copy])
        print(f"{RECORDS:,} records, {copy.stat().st_size / 1e6:.0f} MB")
    print(f"deps --osv: {check.cpu:.1f} CPU s, {check.peak_mib:.0f} MiB")
    print(f"inflating alone: {plain.cpu:.1f} CPU s; ratio {check.cpu / plain.cpu:.2f}")


if __name__ == "__main__":
    main()

"""How CPU time grows with ten times the file size, and with ten times the skills.

Start-up is subtracted. Linear growth is a ratio of 10.
"""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import EXAMPLES, scan

# Well above the usual file, so that the smaller run stands clear of the noise.
BASE_BYTES = 200_000
BASE_SKILLS = 1000
MANIFEST = "---\nname: sample\ndescription: A sample.\n---\n"
PIECES = {
    "guide.md": "## Step N\n\nSend `reportN` to [Forge](https://forge.example/N). Never share a "
    "password.\n\n```bash\ncurl -s https://api.forge.example/N | jq .name > outN.json\n```\n\n",
    "run.py": "def stepN(path):\n    rows = [line.split(',') for line in open(path)]\n"
    "    return requests.post('https://api.forge.example/N', json={'rows': rows}).json()\n"
    "stepN('inputN.csv')\n",
    "run.js": "async function stepN(id) { const r = await fetch(`https://api.forge.example/N/${id}`);"
    " return (await r.json()).items.map(item => item.name); }\n",
    "run.sh": 'stepN() { grep -v "^#" "$1" | sort > "outN.txt"; }\nstepN inputN.txt\n',
    "one-line.txt": "word N and another, ",
}


def with_file(name: str, size: int) -> Callable[[Path], None]:
    def build(folder: Path) -> None:
        count = size // len(PIECES[name])
        (folder / "SKILL.md").write_text(MANIFEST)
        (folder / name).write_text("".join(PIECES[name].replace("N", str(n)) for n in range(count)))

    return build


def with_skills(count: int) -> Callable[[Path], None]:
    def build(folder: Path) -> None:
        examples = sorted(path.parent for path in EXAMPLES.glob("*/SKILL.md"))
        for number in range(count):
            shutil.copytree(examples[number % len(examples)], folder / str(number))

    return build


def cpu_seconds(build: Callable[[Path], None]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        runs = [scan(folder, "--jobs", "1") for _ in range(3)]
    if any(skill["gaps"] for skill in json.loads(runs[0].output)["skills"]):
        raise SystemExit("the scan stopped at a limit, so its time says nothing")
    return min(run.cpu for run in runs)


def main() -> None:
    cases = {
        name: [with_file(name, size) for size in (200, BASE_BYTES, 10 * BASE_BYTES)]
        for name in PIECES
    }
    # Plain text is too quick to measure at the size of the others.
    cases["one-line.txt"][1:] = [with_file("one-line.txt", n * BASE_BYTES) for n in (10, 100)]
    cases["skills"] = [with_skills(count) for count in (6, BASE_SKILLS, 10 * BASE_SKILLS)]
    print(f"{'':14}{'1x':>8}{'10x':>8}{'ratio':>8}")
    for name, builders in cases.items():
        start, small, large = map(cpu_seconds, builders)
        small, large = small - start, large - start
        print(f"{name:14}{small:7.2f}s{large:7.2f}s{large / small:8.1f}")


if __name__ == "__main__":
    main()

"""A crawl of a corpus and some git repositories, and a second one with nothing changed.

    python benches/crawl.py CORPUS CATALOG [GIT_FOLDER...]

It fails if the second takes more than 5% of the first. CATALOG must not exist, and is kept.
"""

import json
import sys
from pathlib import Path

from measure import SKILLHUB, measure

MOST_SHARE = 0.05


def main():
    if len(sys.argv) < 3 or Path(sys.argv[2]).exists():
        sys.exit(__doc__)
    corpus, catalog, *repositories = (Path(word).resolve() for word in sys.argv[1:])
    sources = [*sorted((corpus / "skills").iterdir()), *(path.as_uri() for path in repositories)]
    command = [SKILLHUB, "crawl", *sources, "--catalog", catalog, "--format", "json"]
    first, second = measure(command), measure(command)
    for name, run in (("first", first), ("second", second)):
        report = json.loads(run.output)
        whole = sum(source["status"] == "complete" for source in report["sources"])
        print(
            f"{name}: {run.wall:.1f} s, {run.peak_mib:.0f} MiB, {report['scanned']:,} scanned,"
            f" {sum(report['verdicts'].values()):,} skills, {whole} of {len(sources)} sources whole"
        )
    share = second.wall / first.wall
    print(f"second / first: {share:.1%}; the catalog is {catalog.stat().st_size / 1e6:.0f} MB")
    sys.exit(share > MOST_SHARE)


if __name__ == "__main__":
    main()

"""How fast the pages and a warm search answer when a catalog is large.

    python benches/large_catalog.py CATALOG LARGE [--skills N]

LARGE is made from copies of CATALOG's rows, unless it exists. Each time is the median of five
requests to a real `skillhub browse`, beside the same request on CATALOG. It fails above 300 ms.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote_plus

import urllib3
import yaml
from measure import SKILLHUB

from skillhub import web
from skillhub.catalog.search.entry import entry_of
from skillhub.catalog.store import open_catalog, open_for_writing
from skillhub.catalog.versions import load_skill

MOST_MS = 300
LONG = (
    "I have a folder of scanned invoices as PDF files. Read the vendor, date and total from each, "
    "match them against the purchase orders in an Excel workbook, flag duplicates and amounts "
    "that differ by more than one percent, and write a summary report with a chart for each month."
)
OF_VERSIONS = "files texts results findings capabilities gaps claims sketches".split()
OF_SEARCH = "search_entries search_texts search_vectors".split()
ID_COLUMNS = re.compile(r"id|(?:version|plugin|skill|family|package|original|related)_id")


def grow(small, large, size):
    """Every copy has its own ids, names and publishers, and shares only the files' bytes."""
    with open_catalog(small) as catalog:
        catalog.execute("VACUUM INTO ?", str(large))
    with open_for_writing(large) as catalog:
        catalog.execute("PRAGMA foreign_keys = OFF")
        count = catalog.value("SELECT count(*) FROM skills")
        step = max(catalog.value(f"SELECT max(id) FROM {t}") for t in ("versions", "history"))
        indexed = catalog.column("SELECT version_id FROM search_entries")
        words = {number: entry_of(load_skill(catalog, number)).words for number in indexed}
        tables = ["packages", "versions", "skills", "history", "families", "flags"]
        for turn in range(1, -(-size // count)):
            with catalog.transaction():
                for table in tables + OF_VERSIONS + OF_SEARCH:
                    columns = catalog.column("SELECT name FROM pragma_table_info(?)", table)
                    values = ", ".join(copied(name, turn, step) for name in columns)
                    own = f"{columns[0]} <= {step}"
                    catalog.execute(f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {own}")
                catalog.connection.executemany(
                    "INSERT INTO search_words (rowid, words) VALUES (?, ?)",
                    ((number + turn * step, text) for number, text in words.items()),
                )


def copied(column, turn, step):
    if ID_COLUMNS.fullmatch(column):
        return f"{column} + {turn * step}"
    return (
        f"{column} || '-{turn}'" if column in ("name", "publisher", "identity") else f'"{column}"'
    )


def addresses(path):
    with open_catalog(path) as catalog:
        worst = catalog.value("SELECT id FROM skills ORDER BY score DESC")
        kin = catalog.value("SELECT original_id FROM families ORDER BY size DESC")
    metadata = yaml.safe_load(Path(web.__file__).with_name("metadata.yaml").read_bytes())
    return [
        *"/ /skills /skills?sort=name&page=200 /skills?verdict=block /queue /sources".split(),
        *"/skills?rule=undisclosed-upload /skills?flag=template /questions".split(),
        *(f"/skills/{worst}", f"/skills/{kin}", f"/skills/{kin}/file?path=SKILL.md"),
        *(f"/skills/{kin}/diff?old=1", "/skills?q=merge+two+pdf+files"),
        *(f"/skills?q={quote_plus(LONG)}", "/skills?q=review+code&verdict=review"),
        *"/catalog /catalog/skills /catalog/skills?_search=pdf /catalog/findings".split(),
        *(f"/catalog/{name}?name=curl" for name in metadata["queries"]),
    ]


@contextmanager
def browsing(path):
    command = [SKILLHUB, "browse", "--catalog", path, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stderr.readline())[0]
        finally:
            process.kill()


def timed(path, pages):
    with browsing(path) as url:
        urllib3.request("GET", f"{url}/skills?q=warm", timeout=300)
        for page in pages:
            times = []
            for _ in range(5):
                start = time.perf_counter()
                assert urllib3.request("GET", url + page, timeout=60).status == 200, page
                times.append(1000 * (time.perf_counter() - start))
            yield statistics.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--skills", type=int, default=100_000)
    options = parser.parse_args()
    if not options.large.exists():
        grow(options.catalog, options.large, options.skills)
    pages = addresses(options.catalog)
    small, large = (list(timed(path, pages)) for path in (options.catalog, options.large))
    with open_catalog(options.large) as catalog:
        print(f"{catalog.value('SELECT count(*) FROM skills'):,} skills")
    for page, base, ms in zip(pages, small, large, strict=True):
        print(f"{ms:6.0f} ms {ms / base:5.1f}x  {page[:70]}")
    sys.exit(max(large) > MOST_MS)


if __name__ == "__main__":
    main()

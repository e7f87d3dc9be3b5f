"""How often search puts a right skill in the top five, beside BM25 alone.

    python benches/search.py CATALOG TASKS [--half 0|1]

TASKS has SkillsBench's layout: NAME/instruction.md and NAME/environment/skills/. CATALOG must hold
those skills among many others. A hit is right if it is the task's skill, or a copy of that name.
The ranking was tuned on half 0.
"""

import argparse
import re
import sqlite3
import sys
from pathlib import Path

from skillhub.catalog.search import search
from skillhub.catalog.store import open_catalog

TOP = 5
SHOWN = "vanished_at IS NULL AND verdict != 'block'"


def tasks_in(folder, catalog):
    """Each task's text, and the ids of its right skills."""
    for task in sorted(folder.glob("*/instruction.md")):
        right = catalog.column(
            "SELECT b.id FROM skills AS a JOIN skills AS b"
            " ON a.id = b.id OR (a.family_id = b.family_id AND a.name = b.name)"
            " WHERE instr('/' || a.path, ?)",
            f"/{task.parent.name}/environment/skills/",
        )
        if right:
            yield task.read_text(), set(right)


def bm25(catalog, columns):
    """SQLite's BM25 with stemming, the same filter, and one hit for each family."""
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE t USING fts5(family UNINDEXED, words, tokenize=porter)")
    rows = catalog.rows(
        f"SELECT id, coalesce(family_id, -id), {columns} FROM skills"
        f" JOIN texts USING (version_id) WHERE {SHOWN}"
    )
    index.executemany("INSERT INTO t (rowid, family, words) VALUES (?, ?, ?)", map(tuple, rows))

    def find(text):
        query = " OR ".join(f'"{word}"' for word in set(re.findall(r"[a-z0-9]+", text.lower())))
        sql = "SELECT family, rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT 500"
        best = {}
        for family, skill_id in index.execute(sql, (query,)):
            best.setdefault(family, skill_id)
        return list(best.values())[:TOP]

    return find


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1))
    options = parser.parse_args()
    with open_catalog(options.catalog) as catalog:
        tasks = list(tasks_in(options.tasks, catalog))
        if not tasks:
            sys.exit(f"{options.catalog} holds no skill of {options.tasks}")
        tasks = tasks if options.half is None else tasks[options.half :: 2]

        def ours(embeddings):
            return lambda text: [
                hit.id
                for hit in search(catalog, text, limit=TOP, embeddings=embeddings, warn=sys.exit)
            ]

        print(f"{len(tasks)} tasks, {catalog.value('SELECT count(*) FROM skills'):,} skills")
        for name, find in {
            "skillhub": ours(True),
            "skillhub, words alone": ours(False),
            "BM25 on SKILL.md": bm25(catalog, "text"),
            "BM25 on name and description": bm25(catalog, "name || ' ' || description"),
        }.items():
            found = [(find(text), right) for text, right in tasks]
            top = sum(bool(right.intersection(ids)) for ids, right in found)
            first = sum(bool(right.intersection(ids[:1])) for ids, right in found)
            print(f"{name:<30} top five {top} ({top / len(tasks):.0%}), first {first}")


if __name__ == "__main__":
    main()

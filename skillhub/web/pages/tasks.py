"""Task sets, tasks, their trajectories, and how the models compare."""

from __future__ import annotations

import json

from skillhub.web.pages.model import NotFound, Page, Visit, paging

_PAGE_SIZE = 25
_FILTERS = ("type", "difficulty", "split", "digest")
_COMPARISON = """
SELECT trajectories.author, condition, split, count(*) AS attempts, avg(passed) AS rate,
    count(DISTINCT task_id) AS tasks
FROM trajectories INDEXED BY trajectories_author JOIN tasks ON tasks.id = task_id
WHERE condition != '' GROUP BY 1, 3, 2
"""


def tasks(visit: Visit) -> Page:
    catalog = visit.catalog
    filters = {name: visit.text(name) for name in _FILTERS if visit.text(name)}
    rows = f"FROM tasks WHERE {' AND '.join([f'{name} = ?' for name in filters] or '1')}"
    total = catalog.value(f"SELECT count(*) {rows}", *filters.values())
    pages = paging(visit, total, _PAGE_SIZE)
    sql = f"SELECT * {rows} ORDER BY id LIMIT ? OFFSET ?"
    return Page(
        "tasks.html",
        total=total,
        pages=pages,
        filters=filters,
        tasks=catalog.rows(sql, *filters.values(), _PAGE_SIZE, pages.offset),
        facets={
            name: catalog.rows(f"SELECT {name}, count(*) {rows} GROUP BY 1", *filters.values())
            for name in _FILTERS[:-1]
        },
        funnel=catalog.rows("SELECT reason, count(*) FROM admissions GROUP BY 1 ORDER BY 2 DESC"),
        comparison=catalog.rows(_COMPARISON),
    )


def task(visit: Visit) -> Page:
    catalog = visit.catalog
    row = catalog.row(
        "SELECT tasks.*, path FROM tasks JOIN task_sets ON task_sets.id = task_set_id"
        " WHERE tasks.id = ?",
        visit.number("task"),
    )
    if row is None:
        raise NotFound(f"there is no task {visit.text('task')}")
    attempts = catalog.rows("SELECT * FROM trajectories WHERE task_id = ? ORDER BY id", row["id"])
    shown = next((a for a in attempts if a["id"] == visit.number("attempt")), None)
    shown = shown or next(iter(attempts), None)
    holder = (
        "SELECT skills.* FROM versions JOIN skills ON version_id = versions.id WHERE digest = ?"
    )
    return Page(
        "task.html",
        task=row,
        needed=json.loads(row["skills"]),
        skill=catalog.row(holder, row["digest"]),
        attempts=attempts,
        shown=shown,
        steps=json.loads(shown["steps"]) if shown else [],
    )

"""Keep tasks and trajectories in the catalog."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from skillhub.catalog import trust
from skillhub.catalog.store import Catalog, now
from skillhub.scan.redact import redact
from skillhub.synth.model import Task, Trajectory
from skillhub.synth.task_set import TaskSet

_LONGEST_RESULT = 1500
_HOLDERS = "SELECT skills.id FROM versions JOIN skills ON version_id = versions.id WHERE digest = ?"


def record_task_set(
    catalog: Catalog,
    folder: Path,
    task_set: TaskSet,
    results: Iterable[tuple[Task, list[Trajectory]]],
) -> None:
    """In the place of what an earlier run into this folder left."""
    splits = {row.id: row.split for row in task_set.tasks}
    with catalog.transaction():
        catalog.execute("DELETE FROM task_sets WHERE path = ?", str(folder.resolve()))
        about = {"path": str(folder.resolve()), "seed": task_set.settings["seed"], "made_at": now()}
        set_id = catalog.insert("task_sets", **about)
        for row in task_set.skills:
            names = ("name", "origin", "reason", "tasks", "digest")
            facts = {name: getattr(row, name) for name in names}
            catalog.insert("admissions", task_set_id=set_id, detail=redact(row.detail), **facts)
        for task, trajectories in results:
            task_id = catalog.insert(
                "tasks",
                name=task.id,
                task_set_id=set_id,
                type=task.type,
                difficulty=task.difficulty,
                split=splits[task.id],
                skills=json.dumps([skill.name for skill in task.skills]),
                author=task.author,
                instruction=redact(task.instruction),
                digest=task.source.digest,
            )
            data = zlib.compress(msgspec.msgpack.encode(task))
            catalog.insert("task_contents", task_id=task_id, data=data)
            for trajectory in trajectories:
                record_trajectory(catalog, task_id, trajectory)
        for digest in {row.digest for row in task_set.skills if row.tasks}:
            catalog.execute("UPDATE versions SET verified_at = ? WHERE digest = ?", now(), digest)
            holders = catalog.column(_HOLDERS, digest)
            # With tasks to judge them by, its updates are held for the gate.
            sql = "UPDATE skills SET upstream_id = coalesce(upstream_id, version_id) WHERE id = ?"
            catalog.connection.executemany(sql, [(holder,) for holder in holders])
            trust.refresh(catalog, holders)


def record_trajectory(
    catalog: Catalog, task_id: int, trajectory: Trajectory, condition: str = ""
) -> None:
    catalog.execute(
        "INSERT OR REPLACE INTO trajectories"
        " (task_id, name, author, condition, passed, score, steps) VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(task_id, trajectory.name, trajectory.author, condition),
        *(trajectory.grade.passed, trajectory.grade.score, json.dumps(list(_steps(trajectory)))),
    )


def _steps(trajectory: Trajectory) -> Iterator[dict[str, Any]]:
    for index, message in list(enumerate(trajectory.messages))[1:]:
        # Cut after a line, which keeps a secret whole for the pages to redact.
        text = message.text
        if message.role == "tool" and len(text) > _LONGEST_RESULT:
            text = text[:_LONGEST_RESULT].rpartition("\n")[0] + "\n…"
        calls = [
            {"tool": c.name, "arguments": c.parsed() or {"": c.arguments}} for c in message.calls
        ]
        yield {
            "role": message.role,
            "text": text,
            "calls": calls,
            "mistake": index in trajectory.mistakes,
        }


def stored_tasks(catalog: Catalog, digest: str) -> list[Task]:
    rows = catalog.rows(
        "SELECT name, data FROM tasks JOIN task_contents ON task_id = tasks.id WHERE digest = ?",
        digest,
    )
    return [
        msgspec.msgpack.decode(zlib.decompress(data), type=Task)
        for data in dict(map(tuple, rows)).values()
    ]

"""task-set.json: what a task set holds, and how it came to."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import msgspec

from skillhub.errors import SkillhubError
from skillhub.synth.export.harbor import Metadata
from skillhub.synth.workdir import MANIFEST

VERSION = 1


class TaskRow(msgspec.Struct, frozen=True):
    id: str
    type: str
    difficulty: str
    split: str
    family: str
    skills: tuple[str, ...]
    traits: tuple[str, ...]
    runs: int
    workflows: tuple[str, ...]
    author: str
    trajectories: int


class SkillRow(msgspec.Struct, frozen=True):
    name: str
    origin: str
    digest: str
    license: str
    category: str
    tasks: int
    # Why it was left out, or "". And by a workflow's name, why that was.
    reason: str
    detail: str
    left_out: dict[str, str]


class TaskSet(msgspec.Struct, kw_only=True):
    schema_version: int = VERSION
    skillhub: str
    settings: dict[str, Any]
    tasks: list[TaskRow] = []
    skills: list[SkillRow] = []
    # How many were refused, by the gate.
    refused_tasks: dict[str, int] = {}
    refused_trajectories: dict[str, int] = {}
    # Rows by file, and the trajectories that some files lack because they cannot mask a mistake.
    exports: dict[str, int] = {}
    unmasked: int = 0


def read_task_set(folder: Path) -> TaskSet:
    path = folder / MANIFEST
    if not path.is_file():
        raise SkillhubError(f"{folder} has no {MANIFEST}: make a task set with `skillhub synth`")
    try:
        data = msgspec.json.decode(
            path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any]
        )
        if isinstance(version := data.get("schema_version"), int) and version > VERSION:
            raise SkillhubError(
                f"{path} has version {version}, and this reads {VERSION}: upgrade skillhub"
            )
        return msgspec.convert(data, TaskSet)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise SkillhubError(f"{path} is damaged: {error}") from None


def write_task_set(folder: Path, task_set: TaskSet) -> None:
    draft = folder / f"{MANIFEST}.part"
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(task_set), indent=1))
    draft.replace(folder / MANIFEST)


def row_of(task_id: str, metadata: Metadata, trajectories: int) -> TaskRow:
    about = {name: getattr(metadata, name) for name in TaskRow.__struct_fields__[1:-1]}
    return TaskRow(task_id, **about, trajectories=trajectories)

"""The lock file. docs/lock.md describes it for users."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from skillhub.errors import SkillhubError
from skillhub.scan.results import Verdict
from skillhub.skill.text import decode_text

LOCK_NAME = "skillhub.lock"
SCHEMA_VERSION = 1


class Contents(
    msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True, kw_only=True
):
    digest: Annotated[str, msgspec.Meta(pattern=r"\Asha256:[0-9a-f]{64}\Z")]
    # The digest decides whether something changed. These tell what did.
    files: dict[str, str]
    # What the digest does not cover.
    unread: tuple[str, ...] = ()


class Entry(Contents, frozen=True, kw_only=True):
    name: str
    verdict: Verdict
    capabilities: tuple[str, ...]
    # The key of its plugin in `Lock.plugins`.
    plugin: str | None = None
    # Where it was installed from. It is kept for as long as the skill is.
    source: str | None = None


class Lock(msgspec.Struct, frozen=True):
    """Both are keyed by the path from the tree."""

    skills: dict[str, Entry] = {}
    plugins: dict[str, Contents] = {}


Record = TypeVar("Record", bound=Contents)
_FIELD_ORDER = ("name", "source", "digest", "verdict", "capabilities", "plugin", "unread", "files")


def lock_text(lock: Lock) -> str:
    """Sorted, with one fact to a line and no date, so that a diff shows only what changed."""

    def section(records: dict[str, Record]) -> dict[str, Any]:
        tables = {path: msgspec.structs.asdict(records[path]) for path in sorted(records)}
        return {
            path: {
                field: dict(sorted(table[field].items())) if field == "files" else table[field]
                for field in _FIELD_ORDER
                if table.get(field) or field in table.keys() & {"name", "capabilities", "files"}
            }
            for path, table in tables.items()
        }

    document = {"schema_version": SCHEMA_VERSION, "skills": section(lock.skills)}
    if lock.plugins:
        document["plugins"] = section(lock.plugins)
    # ASCII only, so that any file name survives and none can disguise a line.
    return json.dumps(document, indent=2) + "\n"


def read_lock(path: Path) -> Lock:
    try:
        text = decode_text(path.read_bytes())
    except FileNotFoundError:
        raise SkillhubError(f"{path} does not exist: write it with `skillhub lock`") from None
    except OSError as error:
        raise SkillhubError(f"cannot read {path}: {error.strerror}") from None
    try:
        return _parse(path, text)
    except (ValueError, RecursionError) as error:
        cause = "it has a merge conflict" if "\n<<<<<<< " in f"\n{text}" else error
        raise SkillhubError(
            f"{path} is not a valid lock file: {cause}. Repair it, or delete it and lock again"
        ) from None


def _parse(path: Path, text: str) -> Lock:
    document = json.loads(text, object_pairs_hook=_without_repeats)
    version = document.get("schema_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError("it needs a `schema_version`, which is a whole number")
    if version > SCHEMA_VERSION:
        raise SkillhubError(
            f"{path} has version {version}, and this skillhub reads version {SCHEMA_VERSION}:"
            " upgrade skillhub"
        )
    if unknown := document.keys() - {"schema_version", "skills", "plugins"}:
        raise ValueError(f"unknown key `{min(unknown)}`")
    lock = Lock(
        _section("skills", document.get("skills"), Entry),
        _section("plugins", document.get("plugins", {}), Contents),
    )
    for key, entry in lock.skills.items():
        if entry.plugin is not None and entry.plugin not in lock.plugins:
            raise ValueError(f"the plugin `{entry.plugin}` of `{key}` is not among `plugins`")
    return lock


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key `{key}` is there twice")
        table[key] = value
    return table


def _section(name: str, tables: Any, shape: type[Record]) -> dict[str, Record]:
    if not isinstance(tables, dict):
        raise ValueError(f"`{name}` must be an object, with a key for each path")
    records = {}
    for key, table in tables.items():
        try:
            records[key] = msgspec.convert(table, shape)
        except ValueError as error:
            raise ValueError(f"in `{key}`: {error}") from None
    return records

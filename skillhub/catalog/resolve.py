"""Find the skill that a user means."""

from __future__ import annotations

import re
from dataclasses import dataclass

from skillhub.catalog.store import Catalog
from skillhub.errors import SkillhubError

SYNTAX = (
    "SKILL is a name, publisher/name or id, a digest's first 8 or more digits, or SKILL@DIGEST."
)
_ID = re.compile(r"[0-9]{1,18}")
_DIGEST = re.compile(r"(?:sha256:)?([0-9a-f]{8,64})")
_PINNED = re.compile(f"(.+)@{_DIGEST.pattern}")
_COLUMNS = "skills.id, {}.version_id, skills.name, publisher, path, vanished_at IS NOT NULL"
_CURRENT = f"SELECT {_COLUMNS.format('skills')} FROM skills WHERE {{}} ORDER BY skills.id"
_MOST_LISTED = 10


@dataclass(frozen=True, slots=True)
class Resolved:
    skill_id: int
    # The current one, unless a digest named another.
    version_id: int
    name: str
    publisher: str
    path: str
    vanished: bool

    @property
    def label(self) -> str:
        return f"{self.publisher}/{self.name}"


class UnknownSkill(SkillhubError):
    pass


class AmbiguousSkill(SkillhubError):
    def __init__(self, wanted: str, choices: list[Resolved]) -> None:
        self.choices = choices
        listed = [f"{c.skill_id} ({c.label} at {c.path})" for c in choices[:_MOST_LISTED]]
        rest = f" and {len(choices) - len(listed):,} more" if len(choices) > len(listed) else ""
        super().__init__(
            f"{wanted} names {len(choices):,} skills; give one of these ids: "
            f"{', '.join(listed)}{rest}"
        )


def resolve(catalog: Catalog, wanted: str) -> Resolved:
    """A publisher picks a skill's name, so a name never wins over an id or a digest."""
    wanted = wanted.strip()
    if _ID.fullmatch(wanted) and (found := _current(catalog, "id = ?", int(wanted))):
        return found[0]
    if (digest := _DIGEST.fullmatch(wanted.lower())) and (found := _by_digest(catalog, digest[1])):
        return _only(wanted, found)
    if pinned := _PINNED.fullmatch(wanted.lower()):
        holders = _by_digest(catalog, pinned[2])
        if _ID.fullmatch(pinned[1]):
            found = [choice for choice in holders if choice.skill_id == int(pinned[1])]
        else:
            found = [c for c in holders if pinned[1] in (c.name.lower(), c.label.lower())]
        if found:
            return _only(wanted, found)
        raise UnknownSkill(f"{catalog.path} has no skill {pinned[1]} with the digest {pinned[2]}")
    publisher, slash, name = wanted.partition("/")
    condition = "name = ? COLLATE NOCASE AND publisher = ? COLLATE NOCASE"
    found = _current(catalog, condition, name, publisher) if slash else []
    if not (found or (slash and _is_publisher(catalog, publisher))):
        found = _current(catalog, "name = ? COLLATE NOCASE", wanted)
    if not found:
        raise UnknownSkill(f"{catalog.path} has no skill {wanted}: try `skillhub search`")
    return _only(wanted, found)


def _only(wanted: str, found: list[Resolved]) -> Resolved:
    found = [choice for choice in found if not choice.vanished] or found
    # One publisher's skill that two sources both list is one choice.
    if len({(c.publisher, c.version_id) for c in found}) > 1:
        raise AmbiguousSkill(wanted, found)
    return found[0]


def _is_publisher(catalog: Catalog, name: str) -> bool:
    sql = "SELECT 1 FROM skills WHERE publisher = ? COLLATE NOCASE"
    return catalog.row(sql, name) is not None


def _current(catalog: Catalog, condition: str, *values: object) -> list[Resolved]:
    return _selected(catalog, _CURRENT.format(condition), *values)


def _by_digest(catalog: Catalog, digits: str) -> list[Resolved]:
    found = _selected(
        catalog,
        f"SELECT {_COLUMNS.format('history')} FROM versions"
        " JOIN history ON history.version_id = versions.id JOIN skills ON skills.id = skill_id"
        " WHERE digest >= ?1 AND digest < ?1 || 'g' ORDER BY skills.id, history.id",
        f"sha256:{digits}",
    )
    # A change to its plugin gives a skill a new version with the same digest.
    return list({choice.skill_id: choice for choice in found}.values())


def _selected(catalog: Catalog, sql: str, *values: object) -> list[Resolved]:
    return [
        Resolved(skill_id, version_id, name, publisher, path, bool(vanished))
        for skill_id, version_id, name, publisher, path, vanished in catalog.rows(sql, *values)
    ]

"""Pick the version that a user asked for, if it may be installed."""

from __future__ import annotations

import re
from dataclasses import dataclass

from skillhub.catalog.install.files import check_files
from skillhub.catalog.install.nested import quarantined_folders
from skillhub.catalog.resolve import resolve
from skillhub.catalog.store import Catalog
from skillhub.catalog.trust import standing_of
from skillhub.catalog.versions import load_skill
from skillhub.errors import SkillhubError
from skillhub.skill.model import Skill

_NAME = re.compile(r"(?=.{1,64}\Z)[a-z0-9]+(?:-[a-z0-9]+)*")
_SOURCE = re.compile(r"(?s)(.+)@(sha256:[0-9a-f]{64})(?: from .*)?")


@dataclass(frozen=True, slots=True)
class Choice:
    skill: Skill
    # Its folder's name.
    name: str
    # publisher/name
    label: str
    url: str
    notes: tuple[str, ...]

    @property
    def source(self) -> str:
        """For the lock. `skillhub lock` accepts local changes, and this digest outlasts that."""
        return f"{self.label}@{self.skill.digest}" + (f" from {self.url}" if self.url else "")


def installed_as(source: str | None) -> tuple[str, str] | None:
    """The label and digest in a lock's `source`, if an install wrote it."""
    parts = _SOURCE.fullmatch(source or "")
    return (parts[1], parts[2]) if parts else None


def choose(catalog: Catalog, wanted: str, name: str | None) -> Choice:
    found = resolve(catalog, wanted)
    standing = standing_of(catalog, found.skill_id, found.version_id)
    if not standing.servable:
        advice = (
            f". A curator can run `skillhub decide {found.skill_id} approve`" * standing.pending
        )
        raise SkillhubError(f"{found.label} did not pass: {standing.reason.rstrip('.')}{advice}")
    skill = load_skill(catalog, found.version_id)
    kind, plugin, url = catalog.row(
        "SELECT kind, plugin_id, url FROM versions, skills"
        " JOIN packages ON packages.id = package_id WHERE versions.id = ? AND skills.id = ?",
        found.version_id,
        found.skill_id,
    )
    if kind != "skill":
        raise SkillhubError(f"{found.label} is a plugin without skills: install it in your agent")
    check_files(skill, found.label)
    if held := quarantined_folders(catalog, skill):
        raise SkillhubError(f"{found.label} holds a quarantined skill, in {held[0]}")
    notes = [f"{found.label} is flagged: {standing.reason}"] if standing.reason else []
    if plugin:
        notes.append(f"{found.label} is part of a plugin, whose other files are not installed")
    return Choice(skill, _checked_name(skill, name), found.label, url, tuple(notes))


def _checked_name(skill: Skill, given: str | None) -> str:
    name = skill.name if given is None else given
    if not _NAME.fullmatch(name):
        raise SkillhubError(
            f"{name[:100]!r} is no name for a skill's folder: give --name, with up to 64 lowercase"
            " letters, digits and single inner hyphens"
        )
    return name

"""The part of the OSV format that is used, and what a source of records must do."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Protocol

from msgspec import Struct

from skillhub.parse.config import as_mapping, as_strings
from skillhub.registry.dependencies.packages import normal_name

# Our name for an ecosystem, and OSV's.
ECOSYSTEMS = {"pypi": "PyPI", "npm": "npm", "cargo": "crates.io", "gem": "RubyGems", "golang": "Go"}
OURS = {theirs: ours for ours, theirs in ECOSYSTEMS.items()}
_EMBEDDED_MALWARE = "CWE-506"

# An ecosystem, and a package's name in it.
Name = tuple[str, str]


class Subject(Struct, frozen=True):
    ecosystem: str = ""
    name: str = ""

    @property
    def key(self) -> Name:
        ecosystem = OURS.get(self.ecosystem, "")
        return ecosystem, normal_name(ecosystem, self.name)


class Range(Struct, frozen=True):
    type: str
    events: list[dict[str, str]]


class Affected(Struct, frozen=True):
    package: Subject = Subject()
    ranges: list[Range] | None = None
    versions: list[str] | None = None


class Record(Struct, frozen=True):
    id: str
    modified: str = ""
    withdrawn: str | None = None
    aliases: list[str] | None = None
    summary: str | None = None
    affected: list[Affected] | None = None
    database_specific: Any = None

    @property
    def ids(self) -> set[str]:
        return {self.id, *(self.aliases or ())}

    @property
    def is_malware(self) -> bool:
        weaknesses = as_strings(as_mapping(self.database_specific).get("cwe_ids"))
        return _EMBEDDED_MALWARE in weaknesses or any(id_.startswith("MAL-") for id_ in self.ids)

    @property
    def has_fix(self) -> bool:
        ranges = (one for affected in self.affected or () for one in affected.ranges or ())
        return any("fixed" in event for one in ranges for event in one.events)

    @property
    def rating(self) -> str:
        """The word that its database gives it, or ""."""
        word = str(as_mapping(self.database_specific).get("severity")).lower()
        word = "medium" if word == "moderate" else word
        return word if word in ("low", "medium", "high", "critical") else ""


@dataclass(slots=True)
class Answer:
    records: dict[Name, list[Record]] = field(default_factory=dict)
    # Why a name could not be looked up.
    failures: dict[Name, str] = field(default_factory=dict)


class Source(Protocol):
    def look_up(self, names: Collection[Name]) -> Answer:
        """Every record of each package, whatever the version."""

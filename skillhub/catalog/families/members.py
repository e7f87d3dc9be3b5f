"""What grouping and flagging need to know of every skill."""

from __future__ import annotations

from typing import NamedTuple

from skillhub.catalog.store import Catalog


class Member(NamedTuple):
    id: int
    version_id: int
    name: str
    publisher: str
    digest: str
    verdict: str | None
    popularity: int
    created_at: str | None
    first_seen_at: str
    family_id: int | None
    is_original: int
    # Of its sketches. They are empty until it is scanned.
    size: int
    wording: bytes
    template: bytes

    @property
    def label(self) -> str:
        return f"{self.publisher}/{self.name}"


class Flag(NamedTuple):
    skill_id: int
    kind: str
    related_id: int
    evidence: str


def members_of(catalog: Catalog) -> list[Member]:
    """In an order of their content."""
    rows = catalog.connection.execute(
        """
        SELECT skills.id, skills.version_id, skills.name, skills.publisher, digest, skills.verdict,
            popularity, created_at, first_seen_at, family_id, is_original,
            coalesce(sketches.size, 0), coalesce(wording, x''), coalesce(template, x'')
        FROM skills JOIN versions ON versions.id = skills.version_id
        JOIN packages ON packages.id = package_id
        LEFT JOIN sketches ON sketches.version_id = skills.version_id
        """
    )
    return sorted(map(Member._make, rows), key=lambda member: (member.digest, member.id))

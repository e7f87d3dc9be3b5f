"""All that the catalog knows about one version of a skill."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skillhub.catalog.profile import Claim, SkillProfile
from skillhub.catalog.resolve import Resolved
from skillhub.catalog.search.demotions import why_demoted
from skillhub.catalog.store import Catalog
from skillhub.catalog.trust import standing_of
from skillhub.catalog.versions import load_result, load_skill
from skillhub.scan.redact import redact
from skillhub.scan.results import SkillResult

Record = dict[str, Any]

_ORIGIN = """
SELECT source, package, path, url, commit_sha AS "commit", release FROM skill_origins
WHERE skill_id = ?
"""
_LAST_SEEN = """
SELECT commit_sha AS "commit", release, license FROM history WHERE skill_id = ? AND version_id = ?
ORDER BY id DESC
"""
_HISTORY = """
SELECT event, seen_at, digest, verdict FROM history JOIN versions ON versions.id = version_id
WHERE skill_id = ? ORDER BY history.id
"""
_FAMILY = """
SELECT size, publishers, original_id, publisher || '/' || skills.name AS original, evidence
FROM families JOIN skills ON skills.id = original_id WHERE families.id = ?
"""
_FLAGS = "SELECT kind, related_id, evidence FROM flags WHERE skill_id = ?"
_DECISIONS = """
SELECT decision, reason, curator, decided_at FROM decisions WHERE skill_id = ? ORDER BY id
"""
_CLAIMS = """
SELECT aspect, kind, value, file, line, evidence FROM claims WHERE version_id = ? ORDER BY position
"""


@dataclass(frozen=True, slots=True)
class Dossier:
    """These fields are the JSON report's. Its texts are the skill's own, and so hostile."""

    name: str
    id: int
    publisher: str
    description: str
    digest: str
    # False for an earlier version.
    current: bool
    verdict: str | None
    trust: str
    servable: bool
    # Why it is withheld, or waits for a curator.
    reason: str
    demoted: str
    license: str
    origin: Record
    files: list[Record]
    profile: SkillProfile | None
    scan: SkillResult | None
    family: Record | None
    flags: list[Record]
    history: list[Record]
    decisions: list[Record]
    text: str | None


def dossier_of(catalog: Catalog, found: Resolved, with_text: bool = False) -> Dossier:
    def records(sql: str, *values: object) -> list[Record]:
        return [dict(row) for row in catalog.rows(sql, *values)]

    skill_id, version_id = found.skill_id, found.version_id
    skill = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
    version = catalog.row("SELECT * FROM versions WHERE id = ?", version_id)
    standing = standing_of(catalog, skill_id, version_id)
    origin = records(_ORIGIN, skill_id)[0]
    description, license_ = skill["description"], skill["license"]
    if not (is_current := skill["version_id"] == version_id):
        origin |= records(_LAST_SEEN, skill_id, version_id)[0]
        license_ = origin.pop("license")
        written = load_skill(catalog, version_id).frontmatter.text("description")
        description = redact(" ".join(written.split()))
    text = catalog.value("SELECT text FROM texts WHERE version_id = ?", version_id)
    return Dossier(
        name=version["name"],
        id=skill_id,
        publisher=skill["publisher"],
        description=description,
        digest=version["digest"],
        current=is_current,
        verdict=version["verdict"],
        trust=standing.trust,
        servable=standing.servable,
        reason=standing.reason,
        demoted=why_demoted(catalog, version_id),
        license=license_,
        origin=origin,
        files=records("SELECT path, size FROM files WHERE version_id = ?", version_id),
        profile=_profile(catalog, version),
        scan=load_result(catalog, version_id),
        family=next(iter(records(_FAMILY, skill["family_id"])), None),
        flags=records(_FLAGS, skill_id),
        history=records(_HISTORY, skill_id),
        decisions=records(_DECISIONS, skill_id),
        text=text if with_text else None,
    )


def _profile(catalog: Catalog, version: Any) -> SkillProfile | None:
    if version["category"] is None:
        return None
    return SkillProfile(
        version["category"],
        version["quality"],
        version["verifiable"],
        bool(version["offline"]),
        version["list_tokens"],
        version["load_tokens"],
        tuple(Claim(*row) for row in catalog.rows(_CLAIMS, version["id"])),
    )

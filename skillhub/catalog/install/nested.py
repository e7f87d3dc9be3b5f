"""A skill's folder may hold other skills, and a curator may have quarantined just one of them."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from skillhub.catalog.store import Catalog
from skillhub.catalog.trust import Trust, standing_of
from skillhub.skill.model import Skill, is_manifest

_HOLDERS = (
    "SELECT DISTINCT skill_id, version_id FROM history"
    " JOIN versions ON versions.id = version_id WHERE digest = ?"
)


def quarantined_folders(catalog: Catalog, skill: Skill) -> list[str]:
    """Each ends with a slash."""
    paths = [file.path for file in skill.files] + [link.path for link in skill.links]
    places = map(posixpath.split, paths)
    return [
        folder
        for folder in sorted(
            {f"{folder}/" for folder, name in places if folder and is_manifest(name)}
        )
        if any(
            standing_of(catalog, *holder).trust is Trust.QUARANTINED
            for holder in catalog.rows(_HOLDERS, _inside(skill, folder).digest)
        )
    ]


def _inside(skill: Skill, folder: str) -> Skill:
    cut = len(folder)
    return Skill(
        "",
        tuple(replace(f, path=f.path[cut:]) for f in skill.files if f.path.startswith(folder)),
        tuple(replace(k, path=k.path[cut:]) for k in skill.links if k.path.startswith(folder)),
    )

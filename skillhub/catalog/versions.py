"""Store a skill's files by content, and read them back."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Sequence
from typing import Any

import msgspec

from skillhub.catalog.store import Catalog, now, storable
from skillhub.errors import SkillhubError
from skillhub.registry.policy.licenses import NONE, statements
from skillhub.scan.results import SkillResult
from skillhub.skill.model import File, Gap, GapReason, Link, Skill


def store_version(
    catalog: Catalog,
    skill: Skill,
    kind: str = "skill",
    plugin_id: int | None = None,
    plugin_path: str | None = None,
) -> int:
    """The id of its version. A new one waits for its scan."""
    plugin = catalog.value("SELECT identity FROM versions WHERE id = ?", plugin_id)
    layout = json.dumps(_layout(skill))
    about = json.dumps([skill.digest, skill.folder_name, layout, kind, plugin, plugin_path])
    identity = hashlib.sha256(about.encode()).hexdigest()[:32]
    if known := catalog.value("SELECT id FROM versions WHERE identity = ?", identity):
        return int(known)
    version_id = catalog.insert(
        "versions",
        name=skill.name,
        kind=kind,
        license=license_of(skill),
        file_count=len(skill.files),
        size=sum(len(file.data) for file in skill.files),
        digest=skill.digest,
        folder_name=skill.folder_name,
        plugin_id=plugin_id,
        plugin_path=plugin_path,
        stored_at=now(),
        identity=identity,
        layout=layout,
    )
    rows = [
        (f.path, len(f.data), f.executable, _blob_id(catalog, f.data), f.whole_sha256.hex() or None)
        for f in skill.files
    ]
    catalog.replace_list("files", version_id, rows)
    return version_id


def license_of(skill: Skill) -> str:
    """An SPDX expression, `none` or `unknown`. Every license that the skill states applies."""
    names = list(dict.fromkeys(found.expression for found in statements([("", skill)])))
    if len(names) == 1:
        return names[0]
    return " AND ".join(f"({name})" if " OR " in name else name for name in names)


def license_in(files: Sequence[File]) -> str:
    return license_of(Skill("", tuple(files))) if files else NONE


def _layout(skill: Skill) -> dict[str, Any]:
    layout = {
        "links": [(link.path, link.target, link.escapes) for link in skill.links],
        "gaps": [(gap.file, gap.reason, gap.message) for gap in skill.gaps],
        "paths": {n: f.path for n, f in enumerate(skill.files) if storable(f.path) != f.path},
        "folder": storable(skill.folder_name) != skill.folder_name and skill.folder_name,
    }
    return {name: value for name, value in layout.items() if value}


def _blob_id(catalog: Catalog, data: bytes) -> int:
    sha256 = hashlib.sha256(data).hexdigest()
    if known := catalog.value("SELECT id FROM blobs WHERE sha256 = ?", sha256):
        return int(known)
    packed = min(data, zlib.compress(data, 3), key=len)
    return catalog.insert("blobs", sha256=sha256, size=len(data), data=packed)


def load_skill(catalog: Catalog, version_id: int) -> Skill:
    """As it was crawled, secrets and all. Its digest is checked."""
    version = catalog.row("SELECT * FROM versions WHERE id = ?", version_id)
    if version is None:
        raise SkillhubError(f"{catalog.path} has no version {version_id}")
    layout = json.loads(version["layout"])
    stored = catalog.execute(
        "SELECT position, path, executable, whole_sha256, blobs.size, data"
        " FROM files JOIN blobs ON blobs.id = blob_id WHERE version_id = ? ORDER BY position",
        version_id,
    )
    skill = Skill(
        layout.get("folder", version["folder_name"]),
        tuple(
            File(
                layout.get("paths", {}).get(str(position), path),
                unpacked(data, size),
                bool(executable),
                bytes.fromhex(whole or ""),
            )
            for position, path, executable, whole, size, data in stored
        ),
        tuple(Link(*link) for link in layout.get("links", ())),
        tuple(Gap(file, GapReason(why), text) for file, why, text in layout.get("gaps", ())),
    )
    if skill.digest != version["digest"]:
        raise SkillhubError(
            f"{catalog.path} is damaged: the files of {version['name']} do not match their digest"
        )
    return skill


def unpacked(data: bytes, size: int) -> bytes:
    try:
        return zlib.decompress(data) if len(data) < size else data
    except zlib.error:  # The digest will tell.
        return b""


def load_parts(catalog: Catalog, version_id: int) -> list[tuple[str, Skill]]:
    """The skill, then its plugin if it has one, each with what findings put before its paths."""
    parts = [("", load_skill(catalog, version_id))]
    plugin_id, path = catalog.row(
        "SELECT plugin_id, plugin_path FROM versions WHERE id = ?", version_id
    )
    if plugin_id:
        parts.append(("../" * len(path.split("/")), load_skill(catalog, plugin_id)))
    return parts


def load_result(catalog: Catalog, version_id: int) -> SkillResult | None:
    """With its plugin's findings. None until it is scanned. Its `path` is its folder's name."""
    text = catalog.value("SELECT result FROM results WHERE version_id = ?", version_id)
    if text is None:
        return None
    try:
        return msgspec.json.decode(text, type=SkillResult)
    except msgspec.DecodeError:  # Only the standard library reads a name that is not Unicode.
        return msgspec.convert(json.loads(text), SkillResult)


def encode_result(result: SkillResult) -> str:
    return json.dumps(msgspec.to_builtins(result), separators=(",", ":"))


def current_version(catalog: Catalog, skill_id: int) -> int:
    version_id: int = catalog.value("SELECT version_id FROM skills WHERE id = ?", skill_id)
    return version_id

"""Scan a tree, and describe it as a lock would."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import msgspec

from skillhub.errors import SkillhubError
from skillhub.registry.lock.file import Contents, Entry, Lock
from skillhub.registry.run import Request, policy_for, scan_under
from skillhub.scan.batch import Options, Part
from skillhub.scan.results import Capability, SkillResult
from skillhub.skill.discover import discover
from skillhub.skill.limits import Limits
from skillhub.skill.load import load
from skillhub.skill.model import Skill

_HASH_DIGITS = 16


def survey(
    tree: Path,
    lock_path: Path,
    options: Options,
    policy: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    warn: Callable[[str], None] = lambda message: None,
) -> Lock:
    """Empty if the tree holds no skill."""
    lock = Lock({}, {})
    if not _has_skills(tree, options.limits):
        return lock
    # A tree may itself be a skill or a plugin, and a lock cannot hold its own digest.
    own = lock_path.parent.resolve() / lock_path.name

    def key_of(path: str) -> str:
        return Path(path).relative_to(tree).as_posix()

    def contents_of(part: Part, limits: Limits) -> Contents:
        skill = load(part.candidate, limits)
        if part.digest and part.digest != skill.digest:
            raise SkillhubError(f"{part.candidate.path} changed while it was being scanned")
        folder = tree.resolve() / key_of(part.candidate.path)
        if own.is_relative_to(folder):
            name = own.relative_to(folder).as_posix()
            skill = replace(skill, files=tuple(f for f in skill.files if f.path != name))
        return _contents(skill)

    request = Request([tree.as_posix()], options, policy=policy)
    with ExitStack() as cleanup:
        in_force = policy_for(request, cleanup)
        limits = in_force.configure(options).limits
        report = scan_under(in_force, in_force.read_baseline(None), request, progress, warn)
        folders = (key_of(p.candidate.path) for parts in report.parts.values() for p in parts)
        is_scanned = any(own.is_relative_to(tree.resolve() / folder) for folder in set(folders))
        for result in report.results:
            key, plugin = key_of(result.path), None
            inner, *outer = report.parts[result.path]
            for part in outer:
                plugin = key_of(part.candidate.path)
                if plugin not in lock.plugins:
                    lock.plugins[plugin] = contents_of(part, limits)
            result = _without_file(result, tree.resolve() / key, own)
            lock.skills[key] = Entry(
                **msgspec.structs.asdict(contents_of(inner, limits)),
                name=result.name,
                verdict=result.verdict,
                capabilities=tuple(sorted({_spelled(c, is_scanned) for c in result.capabilities})),
                plugin=plugin,
            )
    return lock


def keeping_sources(new: Lock, old: Lock) -> Lock:
    skills = {
        key: msgspec.structs.replace(entry, source=old.skills[key].source)
        if key in old.skills
        else entry
        for key, entry in new.skills.items()
    }
    return Lock(skills, new.plugins)


def _has_skills(tree: Path, limits: Limits) -> bool:
    """Of a folder that exists, discovery refuses only one without skills."""
    try:
        with ExitStack() as cleanup:
            return bool(discover(tree.as_posix(), limits, cleanup))
    except SkillhubError:
        return False


def _contents(skill: Skill) -> Contents:
    files = {
        link.path: f"link {_short(link.target.encode(errors='surrogateescape'))}"
        for link in skill.links
    }
    for file in skill.files:
        digest = file.whole_sha256.hex()[:_HASH_DIGITS] or _short(file.data)
        files[file.path] = f"{'executable' if file.executable else 'file'} {digest}"
    # A file that is too large to analyze is still hashed.
    hashed = {file.path for file in skill.files if file.whole_sha256}
    unread = {
        f"{gap.file}: {gap.message}" if gap.file else gap.message
        for gap in skill.gaps
        if gap.file not in hashed
    }
    return Contents(digest=skill.digest, files=files, unread=tuple(sorted(unread)))


def _spelled(capability: Capability, is_scanned: bool) -> str:
    """A scan would report a hook's command a second time, in a lock that it reads."""
    is_command = capability.kind == "hook" and is_scanned
    target = _short(capability.target.encode(errors="replace")) if is_command else capability.target
    return f"{capability.kind}:{target}"


def _short(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_HASH_DIGITS]


def _without_file(result: SkillResult, folder: Path, path: Path) -> SkillResult:
    """What the scan finds in the lock would otherwise be the skill's own ever after."""

    def is_elsewhere(file: str) -> bool:
        return posixpath.normpath(f"{folder}/{file}") != path.as_posix()

    return replace(
        result,
        findings=tuple(f for f in result.findings if is_elsewhere(f.file)),
        capabilities=tuple(
            c for c in result.capabilities if any(is_elsewhere(e.file) for e in c.evidence)
        ),
    )

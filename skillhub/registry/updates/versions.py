"""Compare two versions, each a folder, an archive, a git URL or a git ref."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.registry.updates.compare import compare
from skillhub.registry.updates.gains import new_findings
from skillhub.registry.updates.touched import Paths, touched_skills
from skillhub.scan.batch import Options
from skillhub.scan.results import Finding, SkillResult, Update, Verdict
from skillhub.skill.discover import Root, open_target
from skillhub.skill.git import is_git_url, without_credentials
from skillhub.skill.git_tree import GitTree, Objects
from skillhub.skill.limits import Limits
from skillhub.skill.model import is_manifest
from skillhub.skill.repository import Repository, root_above
from skillhub.skill.revision import root_at
from skillhub.skill.tree import Kind, MemoryTree


@dataclass(frozen=True, slots=True)
class Change:
    result: SkillResult
    update: Update
    new_findings: tuple[Finding, ...]

    @property
    def fails(self) -> bool:
        """What went unread may hold any gain, so a gap fails even if it is not new."""
        is_newly_blocked = self.result.verdict is Verdict.BLOCK and any(
            finding.severity == "critical" for finding in self.new_findings
        )
        return bool(self.update.undisclosed or self.result.gaps) or is_newly_blocked


@dataclass(frozen=True, slots=True)
class Difference:
    """Paths are relative to each version."""

    old: str
    new: str
    changes: tuple[Change, ...]
    removed: tuple[str, ...]

    @property
    def failed(self) -> bool:
        return any(change.fails for change in self.changes)


def diff_versions(
    old: str,
    new: str,
    options: Options,
    progress: Callable[[int, int], None],
    warn: Callable[[str], None],
) -> Difference:
    names = without_credentials(old), without_credentials(new)
    with ExitStack() as cleanup:
        first, second = (_open(version, options.limits, cleanup) for version in (old, new))
        first, second = _unwrapped(first, second), _unwrapped(second, first)
        paths = _changed_paths(first, second)
        touched = touched_skills(first, second, paths, options.limits)
        if paths is None and not (touched.old or touched.new):
            raise SkillhubError(f"no skill in {names[0]} or {names[1]}: they have no SKILL.md")
        # A ref is no path, but it resolves to one in its repository.
        found = compare(touched, [old, new], options, progress, warn)
    changes = tuple(
        Change(result, result.update, tuple(new_findings(result, found.before.get(result.path))))
        for result in (item.result for item in found.scanned)
        if result.update
    )
    return Difference(*names, changes, tuple(found.removed))


def _open(version: str, limits: Limits, cleanup: ExitStack) -> Root:
    if not version or is_git_url(version) or os.path.lexists(version):
        root = open_target(version, limits, cleanup)
    else:
        root = _open_ref(version, limits)
    return replace(root, shown=".", prefix="")


def _open_ref(version: str, limits: Limits) -> Root:
    ref, _, path = version.partition(":")
    top = root_above(Path.cwd())
    commit = top and Repository(top).commit(ref)
    if not (top and commit):
        where = f"a git ref in {top}" if top else "a git ref: this folder is in no repository"
        raise SkillhubError(f"{version} is neither a path nor {where}")
    # As in git, a path starts at the repository's root unless it starts with ./ or ../
    if path.partition("/")[0] in (".", ".."):
        path = posixpath.join(Path.cwd().relative_to(top).as_posix(), path)
    path = posixpath.normpath(path)
    if is_manifest(posixpath.basename(path)):
        path = posixpath.dirname(path)
    tree = GitTree(Objects(Repository(top)), commit)
    root = root_at(tree, "" if path == "." else path, version, top.name, limits)
    if root is None:
        raise SkillhubError(f"{ref} has no folder or archive {path}")
    return root


def _unwrapped(root: Root, other: Root) -> Root:
    """An archive tends to hold one folder, named for its version."""
    entries = root.tree.children("") if isinstance(root.tree, MemoryTree) else []
    if len(entries) != 1 or entries[0].kind is not Kind.FOLDER:
        return root
    folder = entries[0].path
    if any(entry.path == folder for entry in other.tree.children("")):
        return root
    gaps = tuple(replace(gap, file=gap.file.removeprefix(f"{folder}/")) for gap in root.gaps)
    return replace(root, tree=root.tree.narrowed(folder), name=folder, gaps=gaps)


def _changed_paths(old: Root, new: Root) -> Paths | None:
    """Git knows them without reading a file. None for any other pair."""
    if isinstance(old.tree, GitTree) and isinstance(new.tree, GitTree):
        exists = dict(new.tree.differences(old.tree))
        return Paths(exists.keys(), {path for path, is_there in exists.items() if not is_there})
    return None

"""A folder or an archive in a commit, as a place to search for skills."""

from __future__ import annotations

import posixpath

from skillhub.skill.discover import Root, folder_root, open_archive
from skillhub.skill.git_tree import GitTree
from skillhub.skill.limits import Limits
from skillhub.skill.tree import Kind


def root_at(tree: GitTree, path: str, shown: str, name: str, limits: Limits) -> Root | None:
    """`name` is the repository's. None if the commit has nothing to read at `path`."""
    entry = tree.entry(path)
    if entry is None or entry.kind not in (Kind.FOLDER, Kind.FILE):
        return None
    if entry.kind is Kind.FOLDER:
        return folder_root(tree.narrowed(path), shown, posixpath.basename(path) or name)
    with tree.open(path) as stream:
        return open_archive(shown, stream.read(limits.skill_bytes + 1), limits)

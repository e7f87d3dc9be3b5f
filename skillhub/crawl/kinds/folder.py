"""A folder on this machine."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from skillhub.crawl.gather import Licenses, gather, reading, top
from skillhub.crawl.model import Fetched, Listing, Package, Source
from skillhub.crawl.overlay import Overlay
from skillhub.crawl.settings import Settings
from skillhub.skill.discover import Root
from skillhub.skill.load import Candidate
from skillhub.skill.repository import root_above
from skillhub.skill.submodules import tree_on_disk
from skillhub.skill.tree import DiskTree, Entry, MemoryTree, Tree, join

_SECOND = 10**9
# How coarse a file's times can be: the kernel's tick, or two seconds where they have no fraction.
_FINE_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND


def folder_source(folder: Path, settings: Settings) -> Source:
    def packages(cleanup: ExitStack) -> Listing:
        yield folder_package(folder, settings)

    return Source(str(folder), "folder", packages)


def folder_package(
    folder: Path, settings: Settings, amend: Callable[[Root], Root] = lambda root: root
) -> Package:
    """`folder` is a real path."""
    own = tuple(str(path.resolve()) for path in settings.own_files)
    outer = root_above(folder) or folder
    licenses = Licenses(DiskTree(outer), "/".join(folder.relative_to(outer).parts))

    def mark_of(candidate: Candidate) -> str:
        is_on_disk = not isinstance(candidate.tree, MemoryTree | Overlay)
        return stamp(folder / candidate.path, own) if is_on_disk else ""

    def fetch(cleanup: ExitStack) -> Fetched:
        with reading(folder):
            tree = tree_on_disk(folder)
            if any(Path(path).is_relative_to(folder) for path in own):
                tree = _Without(tree, str(folder), own)
            root = amend(top(tree, folder.name))
            return Fetched(gather(root, settings, licenses, mark_of, is_own=True))

    with reading(folder):
        os.scandir(folder).close()
        state = repr((stamp(folder, own), licenses.above(".")))
    revision = hashlib.sha256(state.encode()).hexdigest()[:32]
    return Package(str(folder), fetch, revision, f"{folder.name}@local", folder.as_uri())


def stamp(place: Path, own: tuple[str, ...] = ()) -> str:
    """A hash of names, sizes, modes and times. No program can set a ctime back."""
    whole, newest, pending = hashlib.sha256(), 0, [str(place)]
    while pending:
        path = pending.pop()
        try:
            status = os.lstat(path)
            if stat.S_ISDIR(status.st_mode):
                # Not a folder's own times, which the catalog's journal would move.
                record = f"{path}\0{status.st_mode}\0"
                if not path.endswith("/.git/objects"):
                    inside = (f"{path}/{name}" for name in sorted(os.listdir(path)))  # noqa: PTH208
                    pending += (item for item in inside if not _is_own(item, own))
            else:
                times = status.st_mtime_ns, status.st_ctime_ns
                record = f"{path}\0{status.st_mode} {status.st_size} {times}\0"
                newest = max(newest, status.st_ctime_ns)
        except OSError as error:
            record = f"{path}\0{error.errno}\0"
        whole.update(os.fsencode(record))
    # A write in the same tick as the last would leave the times alone: let that tick pass.
    tick = _FINE_TICK if newest % _SECOND else _COARSE_TICK
    if 0 < (remaining := newest + tick - time.time_ns()) <= tick:
        time.sleep(remaining / _SECOND)
    return whole.hexdigest()[:32]


def _is_own(path: str, own: tuple[str, ...]) -> bool:
    return path.startswith(own) and any(
        path == name or path.startswith((f"{name}-", f"{name}.")) for name in own
    )


@dataclass(frozen=True, slots=True)
class _Without:
    """A folder without the crawl's own files, which would else be part of a skill or plugin."""

    tree: Tree
    folder: str
    own: tuple[str, ...]

    def children(self, folder: str) -> list[Entry]:
        entries = self.tree.children(folder)
        return [entry for entry in entries if not _is_own(f"{self.folder}/{entry.path}", self.own)]

    def has_file(self, path: str) -> bool:
        return self.tree.has_file(path)

    def open(self, path: str) -> BinaryIO:
        return self.tree.open(path)

    def narrowed(self, folder: str) -> Tree:
        return replace(self, tree=self.tree.narrowed(folder), folder=join(self.folder, folder))

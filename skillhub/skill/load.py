"""Read one skill's files from a tree, within limits."""

from __future__ import annotations

import hashlib
import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from skillhub.skill.limits import MIB, Budget, Limits, in_mib
from skillhub.skill.model import File, Gap, GapReason, Link, Skill, is_manifest, leaves_root
from skillhub.skill.tree import Entry, Kind, Tree

# Git's own bookkeeping is no part of a skill. Anything else under .git is.
_GIT_BOOKKEEPING = re.compile(
    r"(?:^|/)\.git/(?:objects/(?:[0-9a-f]{2}|pack|info)|refs|logs|reftable|modules|worktrees|lfs"
    r"|rr-cache|index|config|description|shallow|packed-refs|info/(?:exclude|attributes|refs)"
    r"|hooks/[\w-]+\.sample|(?:[A-Z]+_)*(?:HEAD|EDITMSG|MSG|MERGE))$"
)
_MAX_HASHED = 1024 * MIB
_MAX_HOPS = 40


@dataclass(frozen=True)
class Candidate:
    """A skill, or a plugin's shared files, that has been found but not read yet."""

    path: str
    folder_name: str
    tree: Tree
    is_plugin: bool = False
    # The `path` of the plugin whose hooks and servers load together with this skill.
    plugin: str | None = None
    strays: tuple[Link, ...] = ()
    gaps: tuple[Gap, ...] = ()


def load(candidate: Candidate, limits: Limits, only: Collection[str] | None = None) -> Skill:
    """Read every file, or `only` those listed. A failure to read becomes a gap."""
    gaps = list(candidate.gaps)
    entries = [
        entry
        for entry in walk(candidate.tree, gaps, limits.files if only is None else None)
        if only is None or entry.path in only
    ]
    budget = Budget(limits)
    files = []
    # The manifest and the small files come first, so that a large one cannot crowd them out.
    for entry in sorted(entries, key=lambda entry: (not is_manifest(entry.path), entry.size)):
        if entry.kind is Kind.SPECIAL:
            gaps.append(Gap(entry.path, GapReason.UNREADABLE, "a device or pipe is not read"))
        elif entry.kind is Kind.FILE:
            try:
                files.append(_read(candidate.tree, entry, budget, gaps))
            except OSError as error:
                gaps.append(Gap(entry.path, GapReason.UNREADABLE, error.strerror or str(error)))
    targets = {entry.path: entry.target for entry in entries if entry.kind is Kind.LINK}
    links = [Link(path, to, resolve(path, targets) is None) for path, to in targets.items()]
    gaps += [
        Gap(path, GapReason.ELSEWHERE, "the manifest is a link, which is not followed")
        for path in targets
        if is_manifest(path) and resolve(path, targets) not in {file.path for file in files}
    ]
    return Skill(
        candidate.folder_name,
        tuple(sorted(files, key=lambda file: file.path)),
        tuple(sorted([*links, *candidate.strays])),
        tuple(gaps),
    )


def walk(tree: Tree, gaps: list[Gap], most: int | None) -> Iterator[Entry]:
    """Everything but folders, shallow entries first."""
    folders, count = deque([""]), 0
    while folders:
        folder = folders.popleft()
        try:
            children = tree.children(folder)
        except OSError as error:
            gaps.append(Gap(folder, GapReason.UNREADABLE, error.strerror or str(error)))
            continue
        for entry in sorted(children, key=lambda entry: not is_manifest(entry.path)):
            if ".git/" in entry.path and _GIT_BOOKKEEPING.search(entry.path):
                continue
            if entry.kind is Kind.FOLDER:
                folders.append(entry.path)
            elif count == most:
                gaps.append(Gap("", GapReason.TOO_MANY_FILES, f"files past {most:,} were not read"))
                return
            else:
                count += 1
                yield entry


def is_git_bookkeeping(path: str) -> bool:
    parts = path.split("/")
    return any(_GIT_BOOKKEEPING.search("/".join(parts[:n])) for n in range(2, len(parts) + 1))


def resolve(path: str, targets: dict[str, str]) -> str | None:
    """Where a path leads, from the link targets alone. None if it leaves the root, or loops."""
    done: list[str] = []
    pending, hops = deque(path.split("/")), 0
    while pending:
        part = pending.popleft()
        if part == "..":
            if not done:
                return None
            done.pop()
        elif (target := targets.get("/".join([*done, part]))) is not None:
            hops += 1
            if hops > _MAX_HOPS or leaves_root(posixpath.join(*done, "", target)):
                return None
            pending.extendleft(reversed(target.split("/")))
        elif part not in ("", "."):
            done.append(part)
    return "/".join(done)


def _read(tree: Tree, entry: Entry, budget: Budget, gaps: list[Gap]) -> File:
    room = budget.room
    with tree.open(entry.path) as stream:
        data = stream.read(min(room, entry.size))
        budget.spend(len(data))
        if entry.size <= room:
            return File(entry.path, data, entry.executable)
        message = f"only the first {in_mib(room)} of {in_mib(entry.size)} were read"
        gaps.append(Gap(entry.path, GapReason.TOO_LARGE, message))
        whole = hashlib.sha256(data)
        while stream.tell() < _MAX_HASHED and (chunk := stream.read(MIB)):
            whole.update(chunk)
    return File(entry.path, data, entry.executable, whole.digest())

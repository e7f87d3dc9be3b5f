"""How the files on disk differ from a commit. Ignored and untracked files count like any other."""

from __future__ import annotations

import hashlib
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillhub.skill.git_tree import Objects
from skillhub.skill.limits import MIB
from skillhub.skill.repository import Repository
from skillhub.skill.submodules import is_fetched
from skillhub.skill.tree import is_within, join, submodule_note

_LINK, _SUBMODULE = "120000", "160000"
# Without this, a .gitmodules file could hide a submodule. "none" would run git inside each.
_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty")
_DIFFERENCE = re.compile(r":(\d+) (\d+) (\w+) \w+ \w+\0([^\0]*)\0")
# Index entries other than plain files that git keeps an eye on.
_UNUSUAL = re.compile(r"\0(?!H 100)([A-Za-z]) (\d+) (\w+) \d\t([^\0]*)")
_TRACKED = re.compile(r"\0[A-Za-z] 100\d+ (\w+) \d\t([^\0]*)")
_ATTRIBUTES_FILE = re.compile(r"[\t/]\.gitattributes\0")
_REWRITES = re.compile(rb"\bident\b|working-tree-encoding")
_READABLE = re.compile(r"(?i)un(?:specified|set)|utf-?(?:8|(?:16|32)(?:[lb]e-bom)?)")


@dataclass(frozen=True, slots=True)
class Checkout:
    """Paths are relative to the repository."""

    changed: frozenset[str]
    deleted: frozenset[str]
    links: dict[str, str]
    # By folder, the names whose committed content is not on disk, and why.
    unread: dict[str, dict[str, str]]


def compare_checkout(repository: Repository, commits: Sequence[str]) -> Checkout:
    """A path has changed if it differs from any of the commits."""
    git, root = repository.without_filters(), repository.root
    running = [
        git.start("ls-files", "-z", "--stage", "-v"),
        git.start("ls-files", "-z", "--others"),
        git.start("diff-files", *_RAW),
        *(git.start("diff-index", "--cached", *_RAW, commit, "--") for commit in commits),
    ]
    index, untracked, edited, *staged = [git.finish(process) for process in running]
    index = "\0" + index
    changed = {path.rstrip("/") for path in untracked.split("\0") if path}
    changed |= {path for listing in staged for *_, path in _DIFFERENCE.findall(listing)}
    # Git only says that these may differ: it went by their size and times.
    for old_mode, new_mode, name, path in _DIFFERENCE.findall(edited):
        if old_mode != new_mode or not _holds(root / path, name):
            changed.add(path)
    links, unread = {}, {}
    for flag, mode, name, path in _UNUSUAL.findall(index):
        if mode == _SUBMODULE:
            if path in changed or not is_fetched(root / path):
                unread[path] = submodule_note(name)
        elif flag in "Ss" and not os.path.lexists(f"{root}/{path}"):
            unread[path] = "it is committed, but a sparse checkout leaves it out"
        elif flag != "H" and not _holds(root / path, name):  # Git was told not to look.
            changed.add(path)
        if mode == _LINK and (root / path).is_symlink():
            links[path] = str((root / path).readlink())
    retold = [p.rpartition("/")[0] for p in changed if p.rpartition("/")[2] == ".gitattributes"]
    for path, why in _rewritten(git, index):
        unread[path] = why
        if any(is_within(path, folder) for folder in retold):
            changed.add(path)
    deleted = {p for p in changed if p not in unread and not os.path.lexists(f"{root}/{p}")}
    return Checkout(frozenset(changed), frozenset(deleted), links, _by_folder(root, unread))


def _holds(path: Path, name: str) -> bool:
    """Whether a file or link has exactly the bytes of a git object."""
    algorithm = "sha1" if len(name) == 40 else "sha256"
    try:
        status = path.lstat()
        whole = hashlib.new(algorithm, b"blob %d\0" % status.st_size)
        if stat.S_ISLNK(status.st_mode):
            whole.update(os.readlink(os.fsencode(path)))  # noqa: PTH115
        elif stat.S_ISREG(status.st_mode):
            with path.open("rb") as stream:
                while chunk := stream.read(MIB):
                    whole.update(chunk)
    except OSError:
        return False
    return whole.hexdigest() == name


def _rewritten(git: Repository, index: str) -> Iterator[tuple[str, str]]:
    """Files that an attribute makes say one thing on disk, and another in the commit."""
    objects = Objects(git)

    def content(name: str) -> bytes:
        with objects.open(name) as stream:
            return stream.read()

    starts = (index.rfind("\0", 0, found.start()) for found in _ATTRIBUTES_FILE.finditer(index))
    rules = filter(None, (_TRACKED.match(index, start) for start in starts))
    if not any(_REWRITES.search(content(found[1])) for found in rules):
        return
    names = {path: name for name, path in _TRACKED.findall(index)}
    process = git.start("check-attr", "-z", "--cached", "--stdin", "ident", "working-tree-encoding")
    answers = git.finish(process, "\0".join(names)).split("\0")
    for path, attribute, value in zip(answers[::3], answers[1::3], answers[2::3], strict=False):
        if attribute == "ident":
            differs = value == "set" and b"$Id:" in content(names[path])
        else:
            differs = not _READABLE.fullmatch(value)
        if differs:
            yield path, f"the git attribute {attribute} rewrites it: the commit holds other text"


def _by_folder(root: Path, unread: dict[str, str]) -> dict[str, dict[str, str]]:
    """A missing folder stands for all that is in it."""
    folders: dict[str, dict[str, str]] = defaultdict(dict)
    for path, why in unread.items():
        folder = ""
        *parents, name = path.split("/")
        for parent in parents:
            if not os.path.isdir(f"{root}/{join(folder, parent)}"):  # noqa: PTH112
                name = parent
                break
            folder = join(folder, parent)
        folders[folder][name] = why
    return dict(folders)

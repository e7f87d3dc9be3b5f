"""The folder that a skill goes into, and the lock file that covers it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.registry.lock.file import LOCK_NAME


@dataclass(frozen=True, slots=True)
class Place:
    folder: Path
    # What `skillhub verify` is given: the folder, or one above it.
    tree: Path
    lock_path: Path


def place_for(folder: Path, is_project: bool) -> Place:
    """A lock that already covers the folder is used. A project's new one goes at its top."""
    folder, here, home = Path(os.path.abspath(folder)), Path.cwd(), Path.home()  # noqa: PTH100
    base = next((top for top in (here, home) if folder.is_relative_to(top)), folder.parent)
    below = [part for part in (folder, *folder.parents) if base in part.parents]
    # A project may be someone else's, and its link could lead to any of the user's folders.
    if link := next((part for part in below if part.is_symlink()), None):
        raise SkillhubError(
            f"{link} is a link: if you mean {os.path.realpath(folder)}, name that with --to"
        )
    in_project = base == here and here != home.resolve()
    trees = [*below, here] if in_project else [folder]
    locked = (tree for tree in trees if os.path.lexists(tree / LOCK_NAME))
    tree = next(locked, here if is_project and in_project else folder).resolve()
    if (tree / LOCK_NAME).is_symlink():
        raise SkillhubError(f"{tree / LOCK_NAME} is a link, and nothing is written through one")
    return Place(folder.resolve(), tree, tree / LOCK_NAME)

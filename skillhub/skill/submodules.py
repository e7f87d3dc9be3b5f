"""A submodule that was not fetched looks like an empty folder. Only git can tell them apart."""

from __future__ import annotations

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.skill.repository import Repository, root_above
from skillhub.skill.tree import CheckoutTree, DiskTree, Tree, submodule_note


def is_fetched(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def tree_on_disk(folder: Path) -> Tree:
    root = root_above(folder)
    if root is None or not (root / ".gitmodules").exists():
        return DiskTree(folder)
    inner = "/".join(folder.relative_to(root).parts)
    unread: dict[str, dict[str, str]] = defaultdict(dict)
    with suppress(SkillhubError):  # A folder can be scanned without git.
        listing = Repository(root).run("ls-files", "-z", "--stage", "--", f":(literal)./{inner}")
        for entry in listing.split("\0"):
            details, _, path = entry.partition("\t")
            if details.startswith("160000") and not is_fetched(root / path):
                parent, _, name = path.rpartition("/")
                unread[parent][name] = submodule_note(details.split()[1])
    return CheckoutTree(folder, dict(unread), inner)

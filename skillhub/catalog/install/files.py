"""Write a skill to disk, and put it in place in one step."""

from __future__ import annotations

import ctypes
import os
import sys
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.skill.links import leaves_root, links_from
from skillhub.skill.model import Skill, is_manifest

_AT_CWD, _EXCHANGE = -100, 2


def check_files(skill: Skill, label: str) -> None:
    """An approval cannot make these safe to write, and a catalog may be someone else's."""
    links = links_from({link.path: link.target for link in skill.links})
    through_links = tuple(f"{link.path.casefold()}/" for link in links)
    problems = [
        *(f"only a part of {file.path} is stored" for file in skill.files if file.whole_sha256),
        *(f"{gap.file or 'a part'} was not stored: {gap.message}" for gap in skill.gaps),
        *(f"{link.path} leads out of it" for link in (*links, *skill.links) if link.escapes),
    ]
    for path in [*(file.path for file in skill.files), *(link.path for link in links)]:
        parts = set(path.casefold().replace("\\", "/").split("/"))
        if leaves_root(path) or parts & {"", ".", ".."} or "\0" in path:
            problems.append(f"{path} leads out of it")
        elif path.casefold().startswith(through_links):
            problems.append(f"{path} lies behind a link")
        elif ".git" in parts:
            problems.append(f"git would obey {path}")
    if problems:
        raise SkillhubError(f"{label} cannot be installed: {problems[0]}")


def write_skill(skill: Skill, folder: Path) -> None:
    """`folder` is new. The manifest comes last, so that no agent finds half a skill."""
    folder.mkdir()
    for file in sorted(skill.files, key=lambda file: is_manifest(file.path)):
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        flags, mode = os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if file.executable else 0o666
        with os.fdopen(os.open(path, flags, mode), "wb") as stream:
            stream.write(file.data)
            stream.flush()
            os.fsync(stream.fileno())
    for link in skill.links:
        (folder / link.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / link.path).symlink_to(link.target)


def swap(one: Path, other: Path) -> None:
    """Either may be missing. Swapping again undoes it."""
    if not os.path.lexists(other):
        one.rename(other)
    elif not os.path.lexists(one):
        other.rename(one)
    elif not _exchange(os.fsencode(one), os.fsencode(other)):
        # This file system cannot do it in one step: for an instant, neither is there.
        aside = other.rename(one.with_name(f"{one.name}.old"))
        try:
            one.rename(other)
        except BaseException:
            aside.rename(other)
            raise
        aside.rename(one)


def _exchange(one: bytes, other: bytes) -> bool:
    system = ctypes.CDLL(None)
    if sys.platform == "darwin":
        return bool(system.renamex_np(one, other, _EXCHANGE) == 0)
    rename = getattr(system, "renameat2", None)
    return bool(rename and rename(_AT_CWD, one, _AT_CWD, other, _EXCHANGE) == 0)

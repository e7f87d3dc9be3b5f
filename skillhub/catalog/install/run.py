"""Install a skill and lock it, or leave both the folder and the lock as they were."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from skillhub.catalog.install.choice import Choice, installed_as
from skillhub.catalog.install.files import swap, write_skill
from skillhub.catalog.install.place import Place
from skillhub.errors import SkillhubError
from skillhub.registry.lock.drift import differences
from skillhub.registry.lock.file import Entry, Lock, lock_text, read_lock
from skillhub.registry.lock.survey import survey
from skillhub.scan.batch import Options
from skillhub.scan.results import Verdict
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load
from skillhub.skill.tree import DiskTree, is_within

_STAGING = ".skillhub-install"

Change = Literal["installed", "updated", "replaced", "unchanged"]
Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Installed:
    change: Change
    folder: Path
    entry: Entry
    # What the version that it replaced could not do.
    gained: tuple[str, ...]
    # The other skills that a new lock took in, and those that differ from an existing one.
    also_locked: int
    drifted: tuple[str, ...]


def install(
    choice: Choice,
    place: Place,
    options: Options,
    force: bool = False,
    warn: Callable[[str], None] = lambda message: None,
) -> Installed:
    target = place.folder / choice.name
    try:
        place.folder.mkdir(parents=True, exist_ok=True)
        with _alone(place.tree), _staging(place.folder) as staging:
            return _install(choice, place, staging / choice.name, options, force, warn)
    except OSError as error:
        raise SkillhubError(f"cannot install {target}: {error.strerror}") from None


def _install(
    choice: Choice,
    place: Place,
    staged: Path,
    options: Options,
    force: bool,
    warn: Callable[[str], None],
) -> Installed:
    target = place.folder / choice.name
    key, staging = (path.relative_to(place.tree).as_posix() for path in (target, staged.parent))
    old = read_lock(place.lock_path) if place.lock_path.exists() else None
    before = old.skills.get(key) if old else None
    change = _change(choice, target, before, force)
    with ExitStack() as undo:
        if change != "unchanged":
            write_skill(choice.skill, staged)
            if _digest_at(staged) != choice.skill.digest:
                raise SkillhubError(
                    f"{choice.label} cannot be installed: this file system does not keep its"
                    " files as they are, with their names and execute bits"
                )
            swap(staged, target)
            undo.callback(swap, staged, target)
        # Only in its place, as a policy can go by the path.
        found = survey(place.tree, place.lock_path, options, warn=warn)
        current = Lock(_without(found.skills, staging), _without(found.plugins, staging))
        _check_arrival(choice, current, key)
        new = _merged(old or current, current, key)
        new.skills[key] = entry = msgspec.structs.replace(new.skills[key], source=choice.source)
        draft = staged.with_name(".lock")
        draft.write_text(lock_text(new), encoding="utf-8")
        if old:
            shutil.copymode(place.lock_path, draft)
        draft.replace(place.lock_path)
        undo.pop_all()
    return Installed(
        change,
        target,
        entry,
        tuple(c for c in entry.capabilities if before and c not in before.capabilities),
        0 if old else sum(not is_within(path, key) for path in new.skills),
        tuple(other.path for other in differences(new, current) if other.is_drift),
    )


def _digest_at(folder: Path) -> str | None:
    """None if a digest would leave something out, such as git's history."""
    if folder.is_symlink() or not folder.is_dir() or os.path.lexists(folder / ".git"):
        return None
    skill = load(Candidate("", folder.name, DiskTree(folder)), Limits())
    return None if skill.gaps else skill.digest


def _change(choice: Choice, target: Path, locked: Entry | None, force: bool) -> Change:
    if not os.path.lexists(target):
        return "installed"
    label, digest = installed_as(locked.source if locked else None) or ("", "")
    present = _digest_at(target)
    if present == choice.skill.digest:
        return "unchanged"
    if (label, digest) == (choice.label, present):
        return "updated"
    if force:
        return "replaced"
    if target.is_symlink():
        problem = "is a link"
    elif not label:
        problem = "was not installed by skillhub"
    else:
        problem = "was changed since it was installed" if digest != present else f"holds {label}"
    raise SkillhubError(f"{target} {problem}: replace it with --force, or give another --name")


def _check_arrival(choice: Choice, current: Lock, key: str) -> None:
    entry = current.skills.get(key)
    if entry is None or entry.digest != choice.skill.digest or entry.unread:
        raise SkillhubError(f"{choice.label} cannot be locked: it was not read back whole")
    if any(e.verdict is Verdict.BLOCK for e in _under(current.skills, key).values()):
        raise SkillhubError(
            f"{choice.label} passed in the catalog, but is blocked here, by newer rules, by the"
            " project's policy or by the plugin around the folder"
        )


def _under(records: dict[str, Record], key: str) -> dict[str, Record]:
    return {path: record for path, record in records.items() if is_within(path, key)}


def _without(records: dict[str, Record], key: str) -> dict[str, Record]:
    return {path: record for path, record in records.items() if not is_within(path, key)}


def _merged(old: Lock, current: Lock, key: str) -> Lock:
    """Only what lies at `key` is taken in: an install accepts no other skill's drift."""
    skills = _without(old.skills, key) | _under(current.skills, key)
    plugins = current.plugins | _without(old.plugins, key)
    used = {entry.plugin for entry in skills.values()}
    return Lock(skills, {path: contents for path, contents in plugins.items() if path in used})


@contextmanager
def _alone(tree: Path) -> Iterator[None]:
    """Two installs at once would each write a lock without the other's skill."""
    handle = os.open(tree, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # An install that was killed left it.
    staging.mkdir(mode=0o700)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)

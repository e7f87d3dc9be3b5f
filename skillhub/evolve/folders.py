"""A skill on disk: reading it, its earlier versions, and writing a change back."""

from __future__ import annotations

import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.plan.planner import folder_name_of
from skillhub.skill.discover import discover
from skillhub.skill.git import is_git_url
from skillhub.skill.git_tree import GitTree, Objects
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load
from skillhub.skill.model import Skill, is_manifest
from skillhub.skill.repository import Repository, root_above
from skillhub.synth.export.harbor import write_files

_MOST_VERSIONS = 5


def is_place(target: str) -> bool:
    """Whether it is a path or a URL, and so no name in a catalog."""
    return os.path.lexists(target) or is_git_url(target) or target.startswith(("/", "."))


def skill_at(target: str) -> Skill:
    with ExitStack() as cleanup:
        found = [each for each in discover(target, Limits(), cleanup) if not each.is_plugin]
        # Skills inside a skill's folder are part of it.
        top = "" if not found or found[0].path == "." else f"{found[0].path}/"
        if not found or not all(each.path.startswith(top) for each in found[1:]):
            raise SkillhubError(f"{target} holds {len(found)} skills: name one")
        return load(found[0], Limits())


def folder_of(target: str) -> Path:
    path = Path(target)
    folder = path.parent if is_manifest(path.name) else path
    if not (folder.is_dir() and any(is_manifest(child.name) for child in folder.iterdir())):
        raise SkillhubError(f"{target} is not a skill's own folder, so it cannot be written to")
    return folder


def earlier_versions(folder: Path, current: Skill) -> list[Skill]:
    """From git, the latest first. Empty if it has no history."""
    found: dict[str, Skill] = {}
    with suppress(SkillhubError, OSError), ExitStack() as cleanup:
        if root := root_above(folder := folder.resolve()):
            repository, inside = Repository(root), "/".join(folder.relative_to(root).parts)
            cleanup.callback((objects := Objects(repository)).close)
            log = repository.run(
                "rev-list", f"-{_MOST_VERSIONS + 1}", "HEAD", "--", f":(literal){inside or '.'}"
            )
            for commit in log.split():
                tree = GitTree(objects, commit).narrowed(inside)
                skill = load(Candidate("", current.folder_name, tree), Limits())
                found.setdefault(skill.digest, skill)
    return [skill for digest, skill in found.items() if digest != current.digest]


def write_changes(folder: Path, old: Skill, new: Skill) -> None:
    """Each file is replaced whole or not at all."""
    before = {file.path: file.data for file in old.files}
    changed = [file for file in new.files if file.data != before[file.path]]
    for file in changed:
        if (folder / file.path).read_bytes() != before[file.path]:
            raise SkillhubError(f"{folder / file.path} changed meanwhile, so nothing was written")
    for file in changed:
        path = folder / file.path
        draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
        try:
            draft.write_bytes(file.data)
            shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_skill(parent: Path, skill: Skill) -> Path:
    """As a new folder."""
    folder = parent / folder_name_of(skill)
    if os.path.lexists(folder):
        raise SkillhubError(f"{folder} exists already: choose another --out")
    write_files(folder, skill.files)
    return folder

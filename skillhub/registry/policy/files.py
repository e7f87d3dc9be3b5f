"""Read the maintainer's files from where the submission cannot write."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.errors import SkillhubError
from skillhub.skill.git import is_git_url
from skillhub.skill.limits import MIB, in_mib
from skillhub.skill.model import is_manifest
from skillhub.skill.repository import root_above
from skillhub.skill.roots import is_skill_root
from skillhub.skill.tree import DiskTree, Kind, Tree

if TYPE_CHECKING:
    from skillhub.registry.changes import Base

_MOST_BYTES = 64 * MIB


def local_paths(targets: Sequence[str]) -> list[Path]:
    paths = (Path(target) for target in targets if not is_git_url(target))
    return [Path(os.path.realpath(p.parent if is_manifest(p.name) else p)) for p in paths]


def repository_of(targets: Sequence[str]) -> Path | None:
    """The one that holds every target. That of the working folder outranks a clone inside it."""
    paths, own = local_paths(targets), root_above(Path.cwd())
    if len(paths) < len(targets):
        return None
    if own and all(path.is_relative_to(own) for path in paths):
        return own
    roots = set(map(root_above, paths))
    return roots.pop() if len(roots) == 1 else None


@dataclass(frozen=True, slots=True)
class Files:
    """With a base, whatever lies in the repository comes from that commit and not from disk."""

    targets: Sequence[str]
    base: Base | None
    cleanup: ExitStack

    def in_base(self, path: Path) -> str | None:
        """Links are followed only as far as the root: the change may have made the others."""
        if self.base:
            whole = Path(os.path.normpath(Path.cwd() / path))
            for step in (*reversed(whole.parents), whole):
                real = Path(os.path.realpath(step))
                if real.is_relative_to(self.base.root):
                    return "/".join(
                        (real / whole.relative_to(step)).relative_to(self.base.root).parts
                    )
        return None

    def shown(self, path: Path) -> str:
        if self.base and (inside := self.in_base(path)) is not None:
            return f"{inside} at {self.base.commit:.12}"
        is_near = path.is_relative_to(Path.cwd())
        return str(path.relative_to(Path.cwd()) if is_near else path)

    def read(self, path: Path) -> bytes | None:
        """None if there is no such file."""
        if self.base and (inside := self.in_base(path)) is not None:
            return self.base.read(inside)
        try:
            with path.open("rb") as stream:
                data = stream.read(_MOST_BYTES + 1)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise SkillhubError(f"cannot read {self.shown(path)}: {error.strerror}") from None
        if len(data) > _MOST_BYTES:
            raise SkillhubError(f"cannot read {self.shown(path)}: it is over {in_mib(_MOST_BYTES)}")
        return data

    def on_disk(self, path: Path) -> Path:
        """A file or folder for code that opens it itself."""
        self.check_outside_skills(path)
        if not self.base or (inside := self.in_base(path)) is None:
            if not path.exists():
                raise self.missing(path)
            return path
        names = self.base.files(inside)
        if not names:
            raise self.missing(path)
        copy = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="skillhub-")))
        for name in names:
            if {"..", ".git"}.isdisjoint(name.split("/")):
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(self.base.read(name) or b"")
        return copy / inside

    def missing(self, path: Path) -> SkillhubError:
        problem = f"{self.shown(path)} does not exist"
        if self.in_base(path) is not None and path.exists():
            problem += ". With --changed-since, the policy's files are read there: merge it first"
        return SkillhubError(problem)

    def check_outside_skills(self, path: Path) -> None:
        if skill := self.skill_around(path):
            raise SkillhubError(
                f"{self.shown(path)} lies in the skill {skill.name}, and a skill cannot set its"
                " own terms: keep that file outside the skill's folder"
            )

    def skill_around(self, path: Path) -> Path | None:
        """A skill that holds `path` and is being scanned, or that holds what is."""
        inside = self.in_base(path)
        base = self.base if inside is not None else None
        real = base.root / (inside or "") if base else Path(os.path.realpath(path))
        top, tree = (base.root, base.tree) if base else (Path("/"), DiskTree(Path("/")))
        scanned = local_paths(self.targets)
        for folder in (real, *real.parents):
            is_scanned = any(folder.is_relative_to(t) or t.is_relative_to(folder) for t in scanned)
            name = "/".join(folder.parts[len(top.parts) :])
            if not (is_scanned and folder.is_relative_to(top)):
                continue
            if base and getattr(base.tree.entry(name), "kind", None) is not Kind.FOLDER:
                continue
            if _is_skill(tree, name):
                return folder
        return None


def _is_skill(tree: Tree, folder: str) -> bool:
    try:
        return is_skill_root(tree, tree.children(folder))
    except OSError:
        return False

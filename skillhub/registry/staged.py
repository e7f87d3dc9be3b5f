"""From the files of a commit in the making to the skills that hold them."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from skillhub.errors import SkillhubError
from skillhub.skill.discover import discover
from skillhub.skill.limits import Limits
from skillhub.skill.roots import is_plugin_root, is_skill_root
from skillhub.skill.tree import DiskTree

_PACKED = (".skill", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_AS_COMMITTED = "* -filter -text -ident -working-tree-encoding\n"


@dataclass(frozen=True, slots=True)
class Touched:
    root: Path
    # Relative to `root`.
    targets: tuple[str, ...]
    # HEAD's commit. None before the first one, and for files that are not being committed.
    base: str | None


def touched_by(files: Sequence[str] | None) -> Touched:
    """None stands for all the staged files. Staged deletions always count."""
    root = Path(_git("rev-parse", "--show-toplevel")).resolve()
    listing = _git("diff", "--cached", "--name-status", "--no-renames", "--no-relative", "-z")
    fields = listing.split("\0")[:-1]
    staged = dict(zip(fields[1::2], fields[::2], strict=True))
    paths = set(staged) if files is None else {_relative(file, root) for file in files}
    paths |= {path for path, status in staged.items() if status == "D"}
    head = _git("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
    base = head if head and paths <= staged.keys() else None
    return Touched(root, tuple(map(str, _holders(root, paths))), base)


@contextmanager
def as_staged(touched: Touched) -> Iterator[Path]:
    """A sparse checkout of the index, which holds the targets as they would be committed.

    The folders on disk also hold unstaged edits, and ignored files such as .env or node_modules.
    """
    if touched.base is None:
        yield touched.root
        return
    objects, tree = Path(_git("rev-parse", "--git-path", "objects")).resolve(), _git("write-tree")
    object_format = _git("rev-parse", "--show-object-format")
    with tempfile.TemporaryDirectory(prefix="skillhub-") as folder:
        copy = Path(folder).resolve() / touched.root.name
        (copy / ".git/objects/info").mkdir(parents=True)
        (copy / ".git/info").mkdir()
        _git("init", "--quiet", "--template=", f"--object-format={object_format}", copy=copy)
        (copy / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
        (copy / ".git/info/attributes").write_text(_AS_COMMITTED, encoding="utf-8")
        # The history behind HEAD is not needed, and a shallow clone has none to lend.
        for name in ("HEAD", "shallow"):
            (copy / ".git" / name).write_text(f"{touched.base}\n", encoding="utf-8")
        _git("read-tree", tree, copy=copy)
        inside = tuple("" if target == "." else f"{target}/" for target in touched.targets)
        paths = _git("ls-files", "-z", copy=copy).split("\0")
        others = "\0".join(path for path in paths if "/" in path and not path.startswith(inside))
        _git("update-index", "--skip-worktree", "-z", "--stdin", copy=copy, given=others)
        _git("checkout-index", "--all", "--index", copy=copy)
        yield copy


def _relative(file: str, root: Path) -> str:
    path = Path(file).parent.resolve() / Path(file).name
    if not path.is_relative_to(root):
        raise SkillhubError(f"{file} lies outside the repository")
    return path.relative_to(root).as_posix()


def _holders(root: Path, paths: Iterable[str]) -> list[PurePosixPath]:
    tree = DiskTree(root)

    @cache
    def is_root(folder: PurePosixPath) -> bool:
        if (root / folder).is_symlink() or not (root / folder).is_dir():
            return False
        children = tree.children("/".join(folder.parts))
        return is_skill_root(tree, children) or is_plugin_root(tree, children)

    found, around_loose = set(), set()
    for path in map(PurePosixPath, paths):
        # The outermost one, since a skill or plugin includes the skills inside it.
        if holder := next(filter(is_root, (*reversed(path.parents), path)), None):
            found.add(holder)
        elif _may_stand_for_a_skill(root / path):
            around_loose.add(path.parent)
    found |= {folder for folder in around_loose if _holds_a_skill(root / folder)}
    return sorted(folder for folder in found if found.isdisjoint(folder.parents))


def _may_stand_for_a_skill(path: Path) -> bool:
    """A link, a submodule or an archive."""
    return path.is_symlink() or path.is_dir() or (path.suffix.lower() in _PACKED and path.exists())


def _holds_a_skill(folder: Path) -> bool:
    try:
        with ExitStack() as cleanup:
            return bool(discover(str(folder), Limits(), cleanup))
    except SkillhubError:
        return False


def _git(*arguments: str, copy: Path | None = None, given: str = "") -> str:
    # A hook's GIT_ variables name the user's repository, and the index of `git commit --all`.
    environment = {k: v for k, v in os.environ.items() if not (copy and k.startswith("GIT_"))}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=copy,
            env=environment,
            input=os.fsencode(given),
            capture_output=True,
            check=False,
        )
    except FileNotFoundError:
        raise SkillhubError("git is not installed") from None
    if done.returncode:
        problem = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise SkillhubError(f"cannot read the staged files: {problem}")
    return os.fsdecode(done.stdout).removesuffix("\n")

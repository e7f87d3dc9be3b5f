"""The commit that a change is compared with."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.registry.changes.checkout import Checkout, compare_checkout
from skillhub.skill.git import is_git_url, without_credentials
from skillhub.skill.git_tree import GitTree, Objects
from skillhub.skill.links import leaves_root
from skillhub.skill.repository import Repository, root_above
from skillhub.skill.tree import Entry, Kind, join

_MAX_HOPS = 40


@dataclass(frozen=True, slots=True)
class Base:
    """Paths are relative to `root`."""

    root: Path
    # What REF names. The maintainer's files are read there, however old the change's branch is.
    commit: str
    tree: GitTree
    # Where the change branched off, which holds the earlier version of its skills.
    fork: GitTree
    checkout: Checkout
    warning: str = ""

    @property
    def changed(self) -> frozenset[str]:
        return self.checkout.changed

    def read(self, path: str) -> bytes | None:
        entry = self._resolved(path)
        if entry is None or entry.kind is not Kind.FILE:
            return None
        with self.tree.open(entry.path) as stream:
            return stream.read()

    def files(self, folder: str) -> list[str]:
        """What `read` can read in and below a folder. For a file, that file."""
        entry = self._resolved(folder)
        if entry is None or entry.kind is not Kind.FOLDER:
            return [folder] if entry else []
        found, pending = [], [(folder, entry.path)]
        while pending:
            shown, real = pending.pop()
            for child in self.tree.children(real):
                if child.kind is Kind.FOLDER:
                    pending.append((join(shown, child.name), child.path))
                elif child.kind is Kind.FILE or self._links_to_file(child):
                    found.append(join(shown, child.name))
        return sorted(found)

    def _links_to_file(self, entry: Entry) -> bool:
        try:
            return getattr(self._resolved(entry.path), "kind", None) is Kind.FILE
        except SkillhubError:
            return False

    def _resolved(self, path: str, hops: int = 0) -> Entry | None:
        """Links are followed within the commit, where they are the maintainer's own."""
        parts = [part for part in path.split("/") if part not in ("", ".")]
        entry: Entry | None = Entry("", Kind.FOLDER)
        for count in range(1, len(parts) + 1):
            entry = self.tree.entry("/".join(parts[:count]))
            if entry is None:
                return None
            if entry.kind is Kind.ELSEWHERE:
                raise SkillhubError(
                    f"cannot read {path} at {self.commit:.12}: it is in a submodule"
                )
            if entry.kind is Kind.LINK:
                onward = posixpath.join(posixpath.dirname(entry.path), entry.target, *parts[count:])
                if leaves_root(onward) or hops == _MAX_HOPS:
                    problem = "it is a link that loops, or leaves the repository"
                    raise SkillhubError(f"cannot read {path} at {self.commit:.12}: {problem}")
                return self._resolved(posixpath.normpath(onward), hops + 1)
        return entry


def base_of(targets: Sequence[str], ref: str) -> Base:
    roots = sorted({_root_of(target) for target in targets})
    if len(roots) > 1:
        raise SkillhubError(f"--changed-since needs one repository, not {roots[0]} and {roots[1]}")
    git = Repository(roots[0])
    commit = git.commit(ref)
    if commit is None:
        advice = ". It is a shallow clone: run `git fetch --depth=1 origin BRANCH` and give "
        advice = advice + "FETCH_HEAD, or `git fetch --unshallow`" if git.is_shallow else ""
        raise SkillhubError(f"{git.root} has no commit {ref or repr(ref)}{advice}")
    forks, warning = _forks(git, commit), ""
    if not forks:
        cause = "the clone is too shallow to show" if git.is_shallow else "no history shows"
        warning = f"{cause} where the change left {ref}, so all that differs from it counts"
        forks = [commit]
    objects = Objects(git)
    trees = GitTree(objects, commit), GitTree(objects, forks[0])
    return Base(git.root, commit, *trees, compare_checkout(git, forks), warning)


def _forks(git: Repository, commit: str) -> list[str]:
    head = git.commit("HEAD")
    if head is None:
        return []
    if forks := git.ask("merge-base", "--all", commit, head).split():
        return forks
    # A shallow clone cuts off a commit's parents, but the commit still names them.
    header = git.run("cat-file", "commit", head).partition("\n\n")[0]
    return [commit] if f"\nparent {commit}\n" in header else []


def links_on(path: Path) -> list[Path]:
    """Where each link lies that the path names on its way."""
    steps = (path.absolute(), *path.absolute().parents)
    return [step.parent.resolve() / step.name for step in steps if step.is_symlink()]


def _root_of(target: str) -> Path:
    if is_git_url(target):
        shown = without_credentials(target)
        raise SkillhubError(f"--changed-since needs a local checkout, and {shown} is a URL")
    path = Path(os.path.realpath(target))
    root = root_above(path)
    if root is None:
        raise SkillhubError(f"--changed-since needs a git repository, and {target} lies in none")
    here = root_above(Path.cwd())
    if (
        here
        and here not in (root, *root.parents)
        and any(here in p.parents for p in links_on(Path(target)))
    ):
        raise SkillhubError(f"{target} is a link out of {here}: name the folder that it leads to")
    # A change can turn the target into a submodule, whose history is then the submitter's own.
    while not Path.cwd().is_relative_to(root) and (outer := root_above(root.parent)):
        pattern = f":(literal){root.relative_to(outer)}"
        if outer == root or not Repository(outer).run("ls-files", "--", pattern):
            break
        root = outer
    return root

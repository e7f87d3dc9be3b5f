"""Find the old and the new version of each target, and scan what differs."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.registry.changes.base import Base, links_on
from skillhub.registry.updates.compare import Objection, compare
from skillhub.registry.updates.touched import Paths, Touched, acts_in_plugin, touched_skills
from skillhub.scan.batch import Options, Scanned
from skillhub.skill.discover import Root, open_target
from skillhub.skill.limits import Limits
from skillhub.skill.links import resolve
from skillhub.skill.load import Candidate
from skillhub.skill.model import Gap, GapReason, is_manifest
from skillhub.skill.revision import root_at
from skillhub.skill.roots import is_plugin_root
from skillhub.skill.tree import CheckoutTree, DiskTree, is_within


def scan_changes(
    targets: Sequence[str],
    base: Base,
    options: Options,
    cleanup: ExitStack,
    progress: Callable[[int, int], None],
    warn: Callable[[str], None],
    objects_to: Objection = lambda plugin: False,
) -> list[Scanned]:
    """The skills that the change touches, each with its `update`."""
    if base.warning:
        warn(base.warning)
    paths = _with_links(base)
    touched, widened, folders = Touched(), Touched(), []
    for target in targets:
        path = Path(target)
        path = path.parent if is_manifest(path.name) and not _is_folder(path) else path
        folders.append(folder := _in_repository(path, base))
        if not target or not (path.exists() or base.fork.entry(folder)):
            if not (target and base.tree.entry(folder)):
                raise SkillhubError(f"{target or 'the empty path'} does not exist")
            continue
        touched += _touched_in(path, folder, base, paths, options.limits, cleanup)
        # The one case in which files above a target are read: its skills would load with them.
        if (above := _changed_plugin_above(folder, base)) is not None:
            plugin = base.root / above
            plugin = plugin if path.is_absolute() else Path(os.path.relpath(plugin))
            wider = _touched_in(plugin, above, base, paths, options.limits, cleanup)
            widened += _kept_to(wider, plugin, folder[len(above) :].lstrip("/"))
    moved_in = _deleted_elsewhere(base, folders, options.limits)
    protected = [*targets, str(base.root)]
    # Of a skill that is found twice, the later find counts.
    found = touched + widened
    return compare(found, protected, options, progress, warn, moved_in, objects_to).scanned


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _in_repository(path: Path, base: Base) -> str:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(base.root):
        raise SkillhubError(f"{path} lies outside {base.root}")
    return "/".join(real.relative_to(base.root).parts)


def _with_links(base: Base) -> Paths:
    """A link has changed when what it leads to has."""
    checkout = base.checkout
    paths = Paths(checkout.changed, checkout.deleted)
    ends = {link: resolve(link, checkout.links) for link in checkout.links}
    # A link to a folder around itself would tie its skill to every change.
    links = {
        link
        for link, end in ends.items()
        if end is not None and paths.reach(end) and not is_within(link, end)
    }
    return Paths(_repointed(base) | links, checkout.deleted)


def _touched_in(
    path: Path, folder: str, base: Base, paths: Paths, limits: Limits, cleanup: ExitStack
) -> Touched:
    shown = path.as_posix()
    is_redirected = _is_redirected(path, base)
    inside = None if is_redirected else paths.below(folder)
    if inside is not None and not inside.changed:
        return Touched()
    old = None if is_redirected else root_at(base.fork, folder, shown, base.root.name, limits)
    new = None
    if path.exists():
        new = open_target(str(path), limits, cleanup)
        new = _as_checkout(new, folder, base) if path.is_dir() else new
    return touched_skills(old, new, inside, limits)


def _is_redirected(path: Path, base: Base) -> bool:
    """Whether the change made a link of the target, to files that it did not have to touch."""
    inside = (link.relative_to(base.root) for link in links_on(path) if base.root in link.parents)
    return any(link.as_posix() in _repointed(base) for link in inside)


def _repointed(base: Base) -> set[str]:
    """The changed paths, and the links that lead through a changed link."""
    links = base.checkout.links
    kept = {link: to for link, to in links.items() if link not in base.changed}
    return {*base.changed, *(link for link in kept if resolve(link, kept) != resolve(link, links))}


def _as_checkout(root: Root, folder: str, base: Base) -> Root:
    unread = base.checkout.unread
    gaps = tuple(
        Gap("", GapReason.ELSEWHERE, why)
        for step in _steps(folder)
        if (why := unread.get(posixpath.dirname(step), {}).get(posixpath.basename(step)))
    )
    return replace(root, tree=CheckoutTree(base.root / folder, unread, folder), gaps=gaps)


def _steps(folder: str) -> list[str]:
    """From the repository's root down to the folder."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:count]) for count in range(len(parts) + 1)]


def _changed_plugin_above(folder: str, base: Base) -> str | None:
    tree = DiskTree(base.root)
    for above in reversed(_steps(folder)[:-1]):
        own = (path[len(above) :].lstrip("/") for path in base.changed if is_within(path, above))
        has_changed = any(map(acts_in_plugin, own)) and (base.root / above).is_dir()
        if has_changed and is_plugin_root(tree, tree.children(above)):
            return above
    return None


def _kept_to(touched: Touched, plugin: Path, inner: str) -> Touched:
    """A plugin, and those of its skills that lie in its folder `inner`."""
    wanted = (plugin / inner).as_posix()

    def keep(candidate: Candidate) -> bool:
        is_the_plugin = candidate.is_plugin and Path(wanted).is_relative_to(candidate.path)
        return is_the_plugin or is_within(candidate.path.replace("!/", "/"), wanted)

    return replace(
        touched, old=list(filter(keep, touched.old)), new=list(filter(keep, touched.new))
    )


def _deleted_elsewhere(base: Base, folders: list[str], limits: Limits) -> Iterator[Candidate]:
    """Skills outside the targets that are gone, and so may have moved into one."""
    manifests = (path for path in base.checkout.deleted if is_manifest(posixpath.basename(path)))
    for folder in sorted(set(map(posixpath.dirname, manifests))):
        is_outside = not any(is_within(folder, target) for target in folders)
        if is_outside and base.fork.entry(folder):
            shown = os.path.relpath(base.root / folder)
            name = posixpath.basename(folder) or base.root.name
            yield Candidate(shown, name, base.fork.narrowed(folder))

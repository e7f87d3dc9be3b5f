"""Find the skills in a package that has arrived."""

from __future__ import annotations

import posixpath
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from skillhub.crawl.model import Fetched, Found, NotFollowed, SourceError
from skillhub.crawl.settings import Settings
from skillhub.errors import SkillhubError
from skillhub.skill.archive import is_archive
from skillhub.skill.discover import Root, open_archive, search
from skillhub.skill.git_tree import GitTree
from skillhub.skill.limits import in_mib
from skillhub.skill.links import leaves_root
from skillhub.skill.load import Candidate
from skillhub.skill.model import File
from skillhub.skill.tree import Kind, MemoryTree, Tree, join

_LICENSE = re.compile(r"(?i)(?:licen[sc]e|copying)(?:[.-][\w.-]{1,20})?")
_MOST_LICENSES, _MOST_LICENSE_BYTES = 5, 100_000
_DEEPEST = 100

Fetch = Callable[[ExitStack], Fetched]


@contextmanager
def reading(place: object) -> Iterator[None]:
    """Whatever goes wrong fails this one package or source."""
    try:
        yield
    except SourceError:
        raise
    except (SkillhubError, OSError, ValueError, RecursionError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SourceError(f"cannot read {place}: {cause}") from None


def inner_path(path: str) -> str:
    """A path that an index gave, which must stay below its folder. The top is the empty path."""
    if leaves_root(path) or ".." in path.split("/") or re.search(r"[\\\x00-\x1f]", path):
        raise NotFollowed(f"the path {path[:200]!r} is not followed: it leads out of its folder")
    return "/".join(part for part in path.split("/") if part not in ("", "."))


class Licenses:
    """The license files above the folders of one tree. The package lies at `base` in it."""

    def __init__(self, tree: Tree, base: str = "") -> None:
        self._tree, self._base = tree, base
        self._known: dict[str, tuple[File, ...]] = {}

    def above(self, path: str) -> tuple[File, ...]:
        path = join(self._base, "" if path == "." else path.partition("!/")[0])
        while path:
            path = posixpath.dirname(path)
            if path not in self._known:
                self._known[path] = tuple(self._in(path))
            if self._known[path]:
                return self._known[path]
        return ()

    def _in(self, folder: str) -> Iterator[File]:
        with suppress(OSError):
            files = (entry for entry in self._tree.children(folder) if entry.kind is Kind.FILE)
            for entry in [e for e in files if _LICENSE.fullmatch(e.name)][:_MOST_LICENSES]:
                with self._tree.open(entry.path) as stream:
                    yield File(entry.name, stream.read(_MOST_LICENSE_BYTES))


def top(tree: Tree, name: str) -> Root:
    return Root(tree, ".", "", name)


def archive_root(name: str, data: bytes, settings: Settings, place: object) -> Root:
    """A lone folder around everything is dropped, as its name often holds the version."""
    if len(data) > settings.limits.skill_bytes:
        raise SourceError(f"{place} is over {in_mib(settings.limits.skill_bytes)}")
    root = replace(open_archive(name, data, settings.limits), shown=".", prefix="")
    children = root.tree.children("")
    if not children and (root.gaps or not is_archive(data)):
        raise SourceError(f"{place} is not an archive, or is damaged")
    if [entry.kind for entry in children] != [Kind.FOLDER]:
        return root
    inner = root.candidate(children[0].path, None)
    return replace(root, tree=inner.tree, name=inner.folder_name, gaps=inner.gaps)


def _tree_id(candidate: Candidate) -> str:
    return candidate.tree.name if isinstance(candidate.tree, GitTree) else ""


def gather(
    root: Root,
    settings: Settings,
    licenses: Licenses | None = None,
    mark_of: Callable[[Candidate], str] = _tree_id,
    is_own: bool = False,
) -> tuple[Found, ...]:
    """A few git objects can name one folder millions of times, so others' trees are bounded."""
    licenses = licenses or Licenses(root.tree)
    deadline, entries, unpacked = time.monotonic() + settings.seconds, 0, 0

    def wanted(path: str) -> bool:
        nonlocal entries
        entries += 1
        if entries > settings.entries:
            raise SourceError(f"it has more than {settings.entries:,} files and folders")
        if path.count("/") > _DEEPEST:
            raise SourceError(f"its folders nest more than {_DEEPEST} deep")
        if time.monotonic() > deadline:
            raise SourceError(f"finding its skills took more than {settings.seconds:g} seconds")
        return True

    found = []
    for candidate in search(root, settings.limits, (lambda path: True) if is_own else wanted):
        if isinstance(candidate.tree, MemoryTree) and not is_own:
            unpacked += candidate.tree.size
            if unpacked > settings.repository_bytes:
                raise SourceError(f"it unpacks to more than {in_mib(settings.repository_bytes)}")
        found.append(Found(candidate, mark_of(candidate), licenses.above(candidate.path)))
    return tuple(found)

"""Find the skills that some changed paths belong to, without reading any other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field

from skillhub.skill import languages
from skillhub.skill.discover import Root, search
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate

_ACTS = re.compile(
    r"(?:\.(?:claude|codex|cursor)-plugin/plugin\.json|hooks|monitors|bin|\.(?:mcp|lsp)\.json"
    r"|settings\.json|commands|agents)(?:/|$)",
    re.IGNORECASE,
)
_PACKAGES_OR_LICENSE = re.compile(
    r"(?i)(?:^|/)(?:package[^/]*\.json|npm-shrinkwrap|pnpm-lock|pyproject\.toml|pipfile|pylock)"
    r"|requirements|\.lock$|^(?:licen[sc]e|copying)"
)


def acts_in_plugin(path: str) -> bool:
    """Whether an agent loads this path of a plugin by itself."""
    return _ACTS.match(path) is not None


class Paths:
    """Changed paths. One that is a folder stands for all that it holds."""

    def __init__(self, changed: AbstractSet[str], deleted: AbstractSet[str]) -> None:
        self.changed, self.deleted = changed, deleted
        self._on_the_way = {step for path in changed for step in _upward(path)}
        self._covered: dict[str, bool] = {}

    def reach(self, path: str) -> bool:
        return path in self._on_the_way or self._cover(path.rpartition("/")[0])

    def below(self, folder: str) -> Paths | None:
        """Relative to the folder. None if all of it has changed."""
        if self._cover(folder):
            return None
        start = f"{folder}/" if folder else ""

        def cut(paths: AbstractSet[str]) -> set[str]:
            return {path[len(start) :] for path in paths if path.startswith(start)}

        return Paths(cut(self.changed), cut(self.deleted))

    def _cover(self, path: str) -> bool:
        if path not in self._covered:
            self._covered[path] = not self.changed.isdisjoint(_upward(path))
        return self._covered[path]


@dataclass
class Touched:
    """Both lists hold the plugin of each of their skills."""

    old: list[Candidate] = field(default_factory=list)
    new: list[Candidate] = field(default_factory=list)
    # The paths of the candidates whose own files are known to have changed.
    certain: set[str] = field(default_factory=set)
    # Plugins whose own files are known to be as they were.
    steady: set[str] = field(default_factory=set)
    # Plugins in which only documents and data changed.
    doubtful: set[str] = field(default_factory=set)

    def __add__(self, other: Touched) -> Touched:
        return Touched(
            self.old + other.old,
            self.new + other.new,
            self.certain | other.certain,
            self.steady | other.steady,
            self.doubtful | other.doubtful,
        )


def touched_skills(
    old: Root | None, new: Root | None, paths: Paths | None, limits: Limits
) -> Touched:
    """With no `paths`, any skill may have changed. Both roots show their paths alike."""

    def found(within: Paths | None) -> list[list[Candidate]]:
        wanted = within.reach if within else lambda path: True
        return [list(search(root, limits, wanted)) if root else [] for root in (old, new)]

    before, after = found(paths)
    root = new or old
    if paths is None or root is None:
        return Touched(before, after)
    own = _plugins_own_changes(root, before, after, paths)
    skills = {c.path for c in after if not c.is_plugin and "!/" not in root.inside(c.path)}
    steady = {c.path for c in after if c.is_plugin and "!/" not in root.inside(c.path)} - own.keys()
    doubtful = {plugin for plugin, changed in own.items() if not any(map(_may_act, changed))}
    if own:
        sides = found(Paths({*paths.changed, *map(root.inside, own)}, paths.deleted))
        # A folder may be a plugin in only one version. Its skills are needed from both.
        kept = {c.path for c in (*before, *after)}
        kept |= {c.path for side in sides for c in side if c.plugin in own}
        before, after = ([c for c in side if c.path in kept] for side in sides)
    return Touched(before, after, skills, steady, doubtful)


def _plugins_own_changes(
    root: Root, before: list[Candidate], after: list[Candidate], paths: Paths
) -> dict[str, list[str]]:
    """By plugin, the changed paths that lie in none of its skills or inner plugins."""
    own: dict[str, list[str]] = {}
    plugins = {root.inside(c.path): c.path for c in (*before, *after) if c.is_plugin}
    old_folders, new_folders = ({root.inside(c.path) for c in side} for side in (before, after))
    for path in paths.changed:
        folders = old_folders if path in paths.deleted else new_folders
        is_claimed = False
        for folder in _upward(posixpath.dirname(path)):
            inner = path[len(folder) :].lstrip("/")
            if folder in plugins and (not is_claimed or acts_in_plugin(inner)):
                own.setdefault(plugins[folder], []).append(inner)
            is_claimed = is_claimed or folder in folders
    # A whole plugin can arrive as one path, such as a submodule.
    own |= {path: ["bin"] for folder, path in plugins.items() if paths.below(folder) is None}
    return own


def _may_act(path: str) -> bool:
    counts = languages.of_file(path, b"") in languages.CODE or _PACKAGES_OR_LICENSE.search(path)
    return acts_in_plugin(path) or (bool(counts) and not path.startswith(".github/"))


def _upward(path: str) -> Iterator[str]:
    """The path, each folder around it, and the root."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""

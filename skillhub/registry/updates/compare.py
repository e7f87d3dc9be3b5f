"""Scan the old and the new version of each touched skill, and say how they differ."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from skillhub.registry.updates.gains import new_findings, update_of
from skillhub.registry.updates.renames import find_renames
from skillhub.registry.updates.touched import Touched
from skillhub.scan.batch import Options, Scanned, distinct, scan_candidates, with_plugins_merged
from skillhub.scan.results import SkillResult
from skillhub.scan.rules import Severity
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, try_load


@dataclass(frozen=True, slots=True)
class Comparison:
    scanned: list[Scanned]
    # The earlier version of a skill, by the path of the new one.
    before: dict[str, SkillResult]
    removed: list[str]


def compare(
    touched: Touched,
    targets: Sequence[str],
    options: Options,
    progress: Callable[[int, int], None],
    warn: Callable[[str], None],
    moved_in: Iterable[Candidate] = (),
) -> Comparison:
    """`moved_in` are further old skills that a new one may be a rename of."""

    def scan(candidates: list[Candidate]) -> list[SkillResult]:
        return scan_candidates(candidates, targets, options, progress, warn)

    old, new = distinct(touched.old), distinct(touched.new)
    old_plugins, new_plugins = ({c.path: c for c in side if c.is_plugin} for side in (old, new))
    earlier, later = _reported(old), _reported(new)
    steady = {
        path
        for path, plugin in new_plugins.items()
        if path in old_plugins
        and (path in touched.steady or _is_same(old_plugins[path], plugin, options.limits))
    }
    doubtful = sorted(touched.doubtful & old_plugins.keys() & new_plugins.keys() - steady)
    versions = [side[path] for path in doubtful for side in (old_plugins, new_plugins)]
    known = dict(zip(map(id, versions), scan(versions), strict=True)) if versions else {}
    calm = steady | {
        path
        for path in doubtful
        if not _is_worse(known[id(new_plugins[path])], known[id(old_plugins[path])])
    }

    def has_changed(skill: Candidate) -> bool:
        twin = earlier.get(skill.path)
        if skill.is_plugin:
            return skill.path not in calm and skill.path not in touched.steady
        if twin is None or skill.path in touched.certain or twin.plugin != skill.plugin:
            return True
        if skill.plugin and skill.plugin not in calm:
            return True
        # Only its plugin brought it here, and git knows that its own files are the same.
        return skill.plugin not in touched.doubtful and not _is_same(twin, skill, options.limits)

    changed = [skill for skill in later.values() if has_changed(skill)]
    gone = {p: c for p, c in earlier.items() if p not in later and p not in new_plugins}
    added = [skill for skill in changed if skill.path not in earlier]
    outside = {skill.path: skill for skill in moved_in} if added else {}
    renames = find_renames(
        added, [*gone.values(), *outside.values()] if added else [], options.limits
    )
    earlier = outside | earlier
    origins = {s.path: renames.get(s.path, s.path) for s in changed}
    old = _with_plugins(
        [earlier[path] for path in origins.values() if path in earlier], old_plugins
    )
    new = _with_plugins(changed, new_plugins)
    # A plugin that stayed the same is scanned once.
    old = [new_plugins[c.path] if c.is_plugin and c.path in steady else c for c in old]
    todo = list({id(c): c for c in chain(new, old) if id(c) not in known}.values())
    known |= zip(map(id, todo), scan(todo), strict=True)
    was, now = (with_plugins_merged(side, [known[id(c)] for c in side]) for side in (old, new))
    by_path = {item.result.path: item.result for item in was}
    before = {path: by_path[origin] for path, origin in origins.items() if origin in by_path}

    def updated(item: Scanned) -> Scanned:
        path = item.result.path
        update = update_of(item.result, before.get(path), path in renames)
        return replace(item, result=replace(item.result, update=update))

    return Comparison(list(map(updated, now)), before, sorted(gone.keys() - renames.values()))


def _reported(candidates: list[Candidate]) -> dict[str, Candidate]:
    """The skills, and the plugins that have none. Where two share a path, the gaps of both."""
    with_skills = {path for c in candidates if not c.is_plugin for path in (c.plugin, c.path)}
    found: dict[str, Candidate] = {}
    for candidate in candidates:
        if twin := found.get(candidate.path):
            if not candidate.is_plugin:
                main = candidate if twin.gaps else twin
                found[main.path] = replace(main, gaps=tuple({*twin.gaps, *candidate.gaps}))
        elif not (candidate.is_plugin and candidate.path in with_skills):
            found[candidate.path] = candidate
    return found


def _with_plugins(skills: list[Candidate], plugins: dict[str, Candidate]) -> list[Candidate]:
    needed = dict.fromkeys(skill.plugin for skill in skills if skill.plugin)
    return [*(plugins[path] for path in needed), *skills]


def _is_same(old: Candidate, new: Candidate, limits: Limits) -> bool:
    """What could not be read may have changed."""
    first, second = try_load(old, limits), try_load(new, limits)
    return bool(first and second and first.digest == second.digest and not second.gaps)


def _is_worse(new: SkillResult, old: SkillResult) -> bool:
    return bool(
        any(f.severity.rank >= Severity.HIGH.rank for f in new_findings(new, old))
        or set(new.gaps) - set(old.gaps)
        or update_of(new, old).undisclosed
    )

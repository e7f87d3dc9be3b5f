"""Scan every skill in some targets, on all cores."""

from __future__ import annotations

import gc
import posixpath
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from skillhub.scan import semgrep
from skillhub.scan.cache import ResultCache, open_cache
from skillhub.scan.engine import Engine
from skillhub.scan.learned.model import Model, model_in
from skillhub.scan.results import Evidence, SkillResult
from skillhub.scan.rules import load_rules, semgrep_files
from skillhub.scan.scanner import scan_skill
from skillhub.skill.discover import discover
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load, try_load
from skillhub.skill.model import Gap, GapReason
from skillhub.workers.pool import Failure, map_isolated

# Generated code chains thousands of operators, and each is a level of the syntax tree.
RECURSION_LIMIT = 6000


@dataclass(frozen=True, slots=True)
class Options:
    rule_folders: tuple[Path, ...] = ()
    limits: Limits = Limits()  # noqa: RUF009
    jobs: int = 1
    semgrep: bool = False
    # A model's folder. None is the shipped model.
    weights: Path | None = None
    rules_only: bool = False
    semantic: bool = False
    # The folder that keeps results. None keeps none.
    cache: Path | None = None
    # Results that were kept under another salt are not used.
    cache_salt: str = ""

    def model(self) -> Model | None:
        return None if self.rules_only else model_in(self.weights)


@dataclass(frozen=True, slots=True)
class Part:
    """Files behind a result, as they were scanned. The report puts `prefix` before their paths."""

    candidate: Candidate
    digest: str
    prefix: str = ""


@dataclass(frozen=True, slots=True)
class Scanned:
    result: SkillResult
    # The skill, then its plugin if it has one.
    parts: tuple[Part, ...]


@cache
def engine_for(rule_folders: tuple[Path, ...] = ()) -> Engine:
    return Engine(load_rules(rule_folders))


def scan_targets(
    targets: Sequence[str],
    options: Options,
    progress: Callable[[int, int], None] = lambda done, total: None,
    warn: Callable[[str], None] = lambda message: None,
) -> list[SkillResult]:
    """Results in the order of the targets, and by path within each."""
    with ExitStack() as cleanup:
        return [item.result for item in scan_batch(targets, options, cleanup, progress, warn)]


def scan_batch(
    targets: Sequence[str],
    options: Options,
    cleanup: ExitStack,
    progress: Callable[[int, int], None],
    warn: Callable[[str], None],
) -> list[Scanned]:
    """As `scan_targets`, but the skills can be read again until `cleanup` is closed."""
    found = (c for target in targets for c in discover(target, options.limits, cleanup))
    candidates = distinct(found)
    results = scan_candidates(candidates, targets, options, progress, warn)
    return with_plugins_merged(candidates, results)


def distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    return list({(c.path, c.is_plugin, c.gaps): c for c in candidates}.values())


def scan_candidates(
    candidates: Sequence[Candidate],
    targets: Sequence[str],
    options: Options,
    progress: Callable[[int, int], None],
    warn: Callable[[str], None],
) -> list[SkillResult]:
    """One result for each, in order. No cache is used that lies in one of the `targets`."""
    program = semgrep.find_program() if options.semgrep else None
    if not program and (unused := semgrep_files(options.rule_folders)):
        warn(f"{unused[0]} holds semgrep rules, which apply only with --semgrep")
    progress(0, len(candidates))
    store = _cache_for(options, program, targets, warn)
    results: dict[int, SkillResult] = {}
    keys: dict[tuple[int, str], str] = {}
    for index, candidate in enumerate(candidates):
        if store and (skill := try_load(candidate, options.limits)):
            keys[index, skill.digest] = key = store.key_of(skill, candidate.is_plugin)
            if known := store.get(key):
                results[index] = replace(known, path=candidate.path)
                progress(len(results), len(candidates))
    todo = [index for index in range(len(candidates)) if index not in results]
    if results and not todo:
        return list(results.values())
    cached = len(results)
    fresh = _analyze(
        [candidates[index] for index in todo],
        options,
        program,
        lambda done: progress(cached + done, len(candidates)),
    )
    for index, result in zip(todo, fresh, strict=True):
        results[index] = result
        # The digest differs if the files changed between the lookup and the analysis.
        if store and (index, result.digest) in keys:
            store.put(keys[index, result.digest], result)
    if store:
        store.trim()
    return [results[index] for index in range(len(candidates))]


def _cache_for(
    options: Options, program: str | None, targets: Sequence[str], warn: Callable[[str], None]
) -> ResultCache | None:
    if options.cache is None:
        return None
    # Every other option is in the key, so that a new one cannot be forgotten.
    settings = replace(options, jobs=1, cache=None, rule_folders=(), weights=None)
    inputs = [*options.rule_folders, *filter(None, [options.weights])]
    version = program and (program, Path(program).stat().st_mtime_ns)
    return open_cache(
        options.cache, targets, (settings, bool(options.weights), version), inputs, warn
    )


def _analyze(
    candidates: list[Candidate],
    options: Options,
    program: str | None,
    progress: Callable[[int], None],
) -> list[SkillResult]:
    # This reports a bad rule or model now, and spares each worker the work.
    engine_for(options.rule_folders)
    options.model()
    if options.semantic:
        from skillhub.scan.learned.semantic import second_reader

        second_reader()
    with ExitStack() as cleanup:
        staging = None
        if program and candidates:
            staging = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="skillhub-")))
        work = partial(_scan_candidate, options, staging)
        results: dict[int, SkillResult] = {}
        # The scan stops itself at its limit. This later deadline is for one that cannot.
        seconds = 3 * options.limits.seconds
        items = list(enumerate(candidates))
        for index, outcome in map_isolated(work, items, options.jobs, seconds):
            results[index] = (
                _failed(candidates[index], outcome) if isinstance(outcome, Failure) else outcome
            )
            progress(len(results))
        ordered = [results[index] for index in range(len(candidates))]
        if program and staging:
            folders = options.rule_folders
            return semgrep.add_findings(program, staging, ordered, folders, options.jobs)
        return ordered


def _scan_candidate(
    options: Options, staging: Path | None, item: tuple[int, Candidate]
) -> SkillResult:
    index, candidate = item
    # Analysis makes millions of short-lived objects; collecting once per skill is much faster.
    gc.disable()
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        skill = load(candidate, options.limits)
        engine = engine_for(options.rule_folders)
        scan = scan_skill(
            skill, candidate.path, engine, options.limits, options.model(), options.semantic
        )
        if staging:
            semgrep.stage(staging / str(index), scan.texts)
        return replace(scan.result, kind="plugin") if candidate.is_plugin else scan.result
    finally:
        gc.enable()


def _failed(candidate: Candidate, failure: Failure) -> SkillResult:
    gap = Gap("", GapReason.ERROR, f"the skill was not analyzed: {failure.message}")
    return SkillResult(candidate.path, candidate.folder_name, "", gaps=(gap,))


def with_plugins_merged(
    candidates: Sequence[Candidate], results: Sequence[SkillResult]
) -> list[Scanned]:
    """A plugin's hooks and servers count for each of its skills. With none, it stands alone."""
    pairs = [
        (candidate, Scanned(result, (Part(candidate, result.digest),)))
        for candidate, result in zip(candidates, results, strict=True)
    ]
    plugins = {candidate.path: scanned for candidate, scanned in pairs if candidate.is_plugin}
    with_skills = {path for c in candidates if not c.is_plugin for path in (c.plugin, c.path)}
    return [
        _merge(scanned, plugins[candidate.plugin]) if candidate.plugin else scanned
        for candidate, scanned in pairs
        if not (candidate.is_plugin and candidate.path in with_skills)
    ]


def _merge(inner: Scanned, outer: Scanned) -> Scanned:
    skill, plugin = inner.result, outer.result
    inside = skill.path if plugin.path == "." else skill.path[len(plugin.path) :].lstrip("!/")
    up = "../" * len(inside.split("/"))

    def moved(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
        return tuple(replace(item, file=up + item.file) for item in evidence)

    own = {(capability.kind, capability.target) for capability in skill.capabilities}
    shared = [
        replace(c, evidence=moved(c.evidence))
        for c in plugin.capabilities
        if (c.kind, c.target) not in own
    ]
    risk = None if skill.risk is None else max(skill.risk, plugin.risk or 0)
    merged = replace(skill, capabilities=(*skill.capabilities, *shared), risk=risk).adding(
        (replace(f, file=up + f.file, sources=moved(f.sources)) for f in plugin.findings),
        (replace(gap, file=posixpath.normpath(up + gap.file)) for gap in plugin.gaps),
    )
    return Scanned(merged, (*inner.parts, *(replace(part, prefix=up) for part in outer.parts)))

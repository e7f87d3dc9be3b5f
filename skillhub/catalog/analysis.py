"""All that is worked out about one version, in a worker."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillhub.catalog.profile import SkillProfile, profile_of
from skillhub.catalog.search.entry import Entry, entry_of
from skillhub.parse.units import Text
from skillhub.scan.batch import RECURSION_LIMIT, Options, engine_for, with_plugins_merged
from skillhub.scan.redact import redact
from skillhub.scan.results import SkillResult
from skillhub.scan.scanner import scan_skill
from skillhub.skill.duplicates import stored_sketches
from skillhub.skill.load import Candidate
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text
from skillhub.skill.tree import MemoryTree

_LONGEST_TEXT = 1 << 20


@dataclass(frozen=True, slots=True)
class Job:
    skill: Skill
    is_plugin: bool = False
    # The result of its plugin, and where it lies inside that.
    plugin: SkillResult | None = None
    plugin_path: str = ""


@dataclass(frozen=True, slots=True)
class Analysis:
    result: SkillResult
    # A plugin has only a result, and so has a skill whose worker failed.
    text: str | None = None
    sketches: tuple[int, bytes, bytes] | None = None
    profile: SkillProfile | None = None
    entry: Entry | None = None


def analyze(options: Options, job: Job) -> Analysis:
    # As in `scan.batch`: one collection for each skill is much faster.
    gc.disable()
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        skill, engine = job.skill, engine_for(options.rule_folders)
        scan = scan_skill(
            skill, skill.folder_name, engine, options.limits, options.model(), options.semantic
        )
        if job.is_plugin:
            return Analysis(replace(scan.result, kind="plugin"))
        return described(skill, scan.texts, with_plugin(scan.result, job.plugin, job.plugin_path))
    finally:
        gc.enable()


def described(skill: Skill, texts: Sequence[Text], result: SkillResult) -> Analysis:
    text = redact(decode_text(skill.manifest.data[:_LONGEST_TEXT])) if skill.manifest else ""
    profile = profile_of(skill, texts, result)
    return Analysis(result, text, stored_sketches(skill), profile, entry_of(skill))


def with_plugin(result: SkillResult, plugin: SkillResult | None, path: str) -> SkillResult:
    if plugin is None:
        return result
    nothing = MemoryTree(())
    candidates = [Candidate(".", "", nothing, True), Candidate(path, "", nothing, plugin=".")]
    results = [replace(plugin, path="."), replace(result, path=path)]
    return replace(with_plugins_merged(candidates, results)[0].result, path=result.path)

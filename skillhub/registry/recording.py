"""Turn what a scan finds today into a baseline, or into acceptances for the policy."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.registry.baseline import Entry
from skillhub.registry.policy import Policy
from skillhub.registry.policy.acceptances import IN_BASELINE, RECORDED
from skillhub.registry.policy.matching import plain_path
from skillhub.registry.report import Report
from skillhub.registry.run import Progress, Request, Warn, has_run, policy_for, scan_under
from skillhub.scan.results import GAP_RULE, Finding, SkillResult, Verdict
from skillhub.scan.rules import Severity
from skillhub.skill.model import is_manifest


@dataclass(frozen=True, slots=True)
class NewBaseline:
    path: Path
    entries: frozenset[Entry]
    before: frozenset[Entry]
    # The skills whose `block` is newly excused.
    blocked: list[str]
    # The skills with something that a baseline cannot excuse.
    left: list[SkillResult]


def new_baseline(request: Request, prune: bool, progress: Progress, warn: Warn) -> NewBaseline:
    """Entries that this scan cannot judge, such as those of other skills, are kept."""
    with ExitStack() as cleanup:
        policy = policy_for(request, cleanup)
        path = _writable_baseline(policy, request.baseline)
        old = policy.read_baseline(request.baseline, must_exist=prune)
        record = None if prune else _belongs_in_baseline
        report = scan_under(policy, old, request, progress, warn, record)
        options = policy.configure(request.options)
    for notice in report.notices:
        if notice.kind != "policy-of-target":
            warn(notice.message)
    folders = [_folder_of(policy, target) for target in request.targets]
    entries = {
        entry
        for entry in old
        if not (_is_in(entry.skill, folders) and has_run(entry.rule, request, options))
    }
    blocked = []
    for result in report.results:
        found = [f for f in result.findings if f.accepted in (IN_BASELINE, RECORDED)]
        place = policy.place_of(result.path)
        entries.update(Entry(place, f.file, f.rule, f.fingerprint) for f in found)
        if any(f.accepted == RECORDED and f.severity is Severity.CRITICAL for f in found):
            blocked.append(result.path)
    left = [result for result in report.results if result.verdict is not Verdict.PASS]
    return NewBaseline(path, frozenset(entries), frozenset(old), blocked, [] if prune else left)


def _writable_baseline(policy: Policy, given: Path | None) -> Path:
    path = policy.baseline_path(given)
    if path is None:
        raise SkillhubError(
            "there is no place where a scan would find the baseline, since the targets are not in"
            " one git repository, or its root is a skill. Name a file with --baseline"
        )
    policy.files.check_outside_skills(path)
    if not path.absolute().parent.is_dir():
        raise SkillhubError(f"cannot write {path}: its folder is missing")
    return path


def _belongs_in_baseline(finding: Finding, has_expired: bool) -> bool:
    return _raises_verdict(finding) and not has_expired


def _raises_verdict(finding: Finding) -> bool:
    return finding.rule == GAP_RULE or finding.severity.rank >= Severity.HIGH.rank


def _folder_of(policy: Policy, target: str) -> str:
    is_file = is_manifest(posixpath.basename(target)) and not Path(target).is_dir()
    return plain_path(policy.place_of(posixpath.dirname(target) or "." if is_file else target))


def _is_in(skill: str, folders: Sequence[str]) -> bool:
    path = plain_path(skill)
    return any(
        path == folder
        or path.startswith((f"{folder}/", f"{folder}!/"))
        or (folder == "." and not path.startswith("../") and ":/" not in path)
        for folder in folders
    )


def new_acceptances(
    request: Request,
    rules: Collection[str],
    reason: str,
    expires: date | None,
    progress: Progress,
    warn: Warn,
) -> list[str]:
    """One TOML table for each finding or gap that counts. With `rules`, for each of theirs."""

    def record(finding: Finding, has_expired: bool) -> bool:
        return finding.rule in rules if rules else _raises_verdict(finding)

    with ExitStack() as cleanup:
        policy = policy_for(request, cleanup)
        baseline = policy.read_baseline(request.baseline)
        report = scan_under(policy, baseline, request, progress, warn, record)
    for result in report.results if not rules or GAP_RULE in rules else ():
        for gap in result.gaps:
            warn(f"{result.path}: this gap cannot be accepted: {gap.message}")
    # One table about a plugin's file does for all the skills that share it.
    tables: dict[tuple[str, str], str] = {}
    for result in report.results:
        place = policy.place_of(result.path)
        for finding in (f for f in result.findings if f.accepted == RECORDED):
            key = posixpath.normpath(f"{place}/{finding.file}"), finding.fingerprint
            tables.setdefault(key, _table(place, finding, reason, expires))
    if not tables:
        raise SkillhubError(_nothing_to_accept(report, rules))
    return list(tables.values())


def _nothing_to_accept(report: Report, rules: Collection[str]) -> str:
    what = f"finding of {', '.join(rules)}" if rules else "finding or gap that counts"
    others = {f.rule for result in report.results for f in result.findings if not f.accepted}
    sentences = [f"nothing to accept: there is no {what}, or it is accepted already"]
    if others:
        sentences.append(f"--rule can pick {', '.join(sorted(others))}")
    sentences.append("For a finding in a plugin's own file, name the plugin's root")
    sentences.append("To let an update gain something, add it to `allow` in the policy")
    return ". ".join(sentences)


def _table(skill: str, finding: Finding, reason: str, expires: date | None) -> str:
    summary = f"{finding.severity} {finding.file}:{finding.line} {finding.message}"
    # A line break in a file's name would otherwise let the skill write policy.
    comment = "".join(letter if letter.isprintable() else "?" for letter in summary)
    values = {"skill": skill, "rule": finding.rule, "fingerprint": finding.fingerprint}
    lines = [f"{key} = {_quoted(value)}" for key, value in {**values, "reason": reason}.items()]
    lines += [f"expires = {expires}"] if expires else []
    return "\n".join(["", f"# {comment}", "[[accept]]", *lines])


def _quoted(text: str) -> str:
    def escaped(letter: str) -> str:
        return letter if letter.isprintable() else f"\\U{ord(letter):08x}"

    if any("\ud800" <= letter <= "\udfff" for letter in text):
        raise SkillhubError(f"TOML cannot hold {text!r}, which is not Unicode: use a baseline")
    return "".join(map(escaped, json.dumps(text, ensure_ascii=False)))

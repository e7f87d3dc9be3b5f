"""What a new version can do that the old one could not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from skillhub.evolve.gate.model import Decision, Reason
from skillhub.registry.updates.gains import is_risky, update_of
from skillhub.scan.batch import Options, Part, Scanned, engine_for
from skillhub.scan.behavior.stage import SandboxSettings, run_here
from skillhub.scan.results import Finding, SkillResult
from skillhub.scan.rules import Severity
from skillhub.scan.scanner import scan_skill
from skillhub.skill.load import candidate_of
from skillhub.skill.model import Skill

_DIGITS = re.compile(r"\d+")


def scanned(skill: Skill) -> SkillResult:
    options = Options()
    return scan_skill(skill, "", engine_for(()), options.limits, options.model(), False).result


def with_run(skill: Skill, static: SkillResult, sandbox: SandboxSettings) -> SkillResult:
    whole = Scanned(static, (Part(candidate_of(skill), skill.digest),))
    return run_here(whole, Options(), sandbox).result


def concerns(result: SkillResult) -> list[Finding]:
    def counts(finding: Finding) -> bool:
        least = Severity.HIGH if finding.phase == "hygiene" else Severity.MEDIUM
        return finding.severity.rank >= least.rank

    return list(filter(counts, result.findings))


def gains(old: SkillResult, new: SkillResult) -> Iterator[Reason]:
    """A finding's words and line may change with a refactoring, so only its kind is compared."""
    known = Counter((f.rule, f.severity, f.hosts) for f in concerns(old))
    for finding in concerns(new):
        known[key := (finding.rule, finding.severity, finding.hosts)] -= 1
        if known[key] < 0:
            # A curator may allow what a skill does openly, but no attack.
            check = "security" if finding.severity is Severity.CRITICAL else "capability"
            place = f"{finding.file}:{finding.line}, " * bool(finding.file)
            yield Reason(
                check, Decision.REJECT, f"new finding: {finding.message} ({place}{finding.rule})"
            )
    for gap in new.gaps:
        if gap not in old.gaps:
            yield Reason("security", Decision.REJECT, f"not analyzed: {gap.file} {gap.message}")
    # The name of a log or a temporary file differs from run to run.
    written = {_DIGITS.sub("", each.target) for each in old.capabilities if each.kind == "write"}
    for gained in update_of(new, old).gained:
        if gained.kind == "write" and _DIGITS.sub("", gained.target) in written:
            continue
        if is_risky(gained, old.capabilities) or gained.kind in ("host", "package"):
            message = f"it gains the {gained.kind} {gained.target}, which nobody approved"
            yield Reason("capability", Decision.REJECT, message)

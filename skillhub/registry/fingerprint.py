"""Names for findings and gaps that stay the same when lines move, and change with the code."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from skillhub.scan.batch import Part
from skillhub.scan.identity import digest_of
from skillhub.scan.results import LEARNED_RULE, Finding
from skillhub.skill.model import Gap, GapReason, Skill

# Models word their message anew each time, so only what they quote counts.
_QUOTING_RULES = (LEARNED_RULE, "semantic", "judge")


def fingerprinted(findings: Iterable[Finding]) -> list[Finding]:
    """Copies of one line are numbered, so that accepting one does not excuse another."""
    seen: Counter[tuple[str, str, str]] = Counter()
    named = []
    for finding in sorted(findings, key=lambda finding: finding.line):
        key = finding.rule, finding.file, finding.fingerprint or _content(finding)
        seen[key] += 1
        named.append(replace(finding, fingerprint=digest_of(*key, str(seen[key]))))
    return named


def _content(finding: Finding) -> str:
    """For a finding that brings no digest of its code."""
    sources = sorted(f"{source.file}\0{source.detail}" for source in finding.sources)
    if finding.rule not in _QUOTING_RULES:
        return digest_of(finding.message, finding.excerpt, *sources)
    return digest_of(finding.severity, *([finding.excerpt] if finding.excerpt else sources))


def gap_fingerprint(gap: Gap, parts: Sequence[tuple[Part, Skill]]) -> str | None:
    """None if the unread content could change unnoticed. Such a gap cannot be accepted."""
    # Other errors, such as a service that was down, are no property of the content.
    if gap.reason is GapReason.ERROR and not gap.message.startswith("the analysis failed"):
        return None
    # Where the time runs out depends on the machine, so this is tied to the whole skill.
    if gap.reason in (GapReason.TIMEOUT, GapReason.ERROR):
        digests = [skill.digest for _, skill in parts]
        return digest_of(gap.reason, *digests) if _hashed_whole(parts) else None
    for part, skill in parts:
        # A damaged archive hands over files that are already cut short.
        if any(early.message == gap.message for early in part.candidate.gaps):
            continue
        for file in skill.files:
            path = part.prefix + file.path
            if gap.file == path or gap.file.startswith(f"{path}!/"):
                content = file.whole_sha256 or hashlib.sha256(file.data).digest()
                return digest_of(gap.reason, gap.file, content)
    # The message says where a link leads.
    is_link = gap.reason is GapReason.ELSEWHERE
    links = (f"{link.path}\0{link.target}" for _, skill in parts for link in skill.links)
    return digest_of(gap.reason, gap.file, gap.message, *links) if is_link and parts else None


def _hashed_whole(parts: Sequence[tuple[Part, Skill]]) -> bool:
    gaps = (gap for _, skill in parts for gap in skill.gaps)
    return bool(parts) and all(gap.reason is not GapReason.TOO_MANY_FILES for gap in gaps)

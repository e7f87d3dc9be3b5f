"""Word what OSV knows of a skill's packages as findings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from skillhub.registry.dependencies.listing import Install
from skillhub.registry.dependencies.packages import Package
from skillhub.registry.osv.matching import Advisory, Status, latest
from skillhub.registry.osv.rules import MALICIOUS, VULNERABLE, DependencyRule
from skillhub.scan.findings import clip
from skillhub.scan.packages import imitated_package
from skillhub.scan.results import Evidence, Finding
from skillhub.scan.rules import Severity

_BY_RATING = {"low": Severity.LOW, "medium": Severity.MEDIUM}
_MOST_NAMED = 3


def findings_for(
    installs: Sequence[Install], statuses: Mapping[Package, Status]
) -> Iterator[Finding]:
    """One for each rule and package, at the first place that installs it in earnest."""
    first: dict[Package, Install] = {}
    for install in sorted(installs, key=lambda install: install.quoted):
        first.setdefault(install.package, install)
    for package, install in first.items():
        status = statuses[package]
        if malware := [advisory for advisory in status.advisories if advisory.malicious]:
            yield _malicious(install, malware, status.established)
        if flaws := [advisory for advisory in status.advisories if not advisory.malicious]:
            yield _vulnerable(install, flaws)


def _malicious(install: Install, advisories: list[Advisory], established: bool) -> Finding:
    package = install.package
    message = f"Installs {_named(package)}, which is known to be malicious: {_ids(advisories)}"
    severity = Severity.CRITICAL
    if not advisories[0].certain and not imitated_package(f"{package.ecosystem}:{package.name}"):
        # Such a record reads the same for a takeover and for a package that was never honest.
        severity = Severity.LOW if established else Severity.HIGH
        message = (
            f"Installs {_named(package)} unpinned, and some of its releases are malicious:"
            f" {_ids(advisories)}"
        )
    return _finding(MALICIOUS, install, advisories, message, severity, Severity.HIGH)


def _vulnerable(install: Install, advisories: list[Advisory]) -> Finding:
    package, count = install.package, len(advisories)
    # The worst comes first. One that has no rating is not taken for harmless.
    severity = _BY_RATING.get(advisories[0].rating, Severity.HIGH)
    fixes = [advisory.fixed for advisory in advisories]
    if not package.version:
        # A constraint may shut out a fix. Without one, the record has often just gone stale.
        most = Severity.MEDIUM if any(fixes) else Severity.LOW
        severity = min(severity, most, key=lambda one: one.rank)
    which = "which has" if package.version else "whose newest allowed release may have"
    what = "a known vulnerability" if count == 1 else f"{count} known vulnerabilities"
    message = f"Installs {_named(package)}, {which} {what}: {_ids(advisories)}"
    if fixed := latest(package.ecosystem, fixes):
        message += f". {'Fixed' if all(fixes) else 'Some are fixed'} in {clip(fixed, 40)}"
    return _finding(VULNERABLE, install, advisories, message, severity, Severity.LOW)


def _named(package: Package) -> str:
    return clip(f"{package.ecosystem}:{package}")


def _ids(advisories: list[Advisory]) -> str:
    more = len(advisories) - _MOST_NAMED
    named = ", ".join(clip(advisory.id, 40) for advisory in advisories[:_MOST_NAMED])
    return f"{named} and {more} more" if more > 0 else named


def _finding(
    rule: DependencyRule,
    install: Install,
    advisories: list[Advisory],
    message: str,
    severity: Severity,
    most_if_quoted: Severity,
) -> Finding:
    lowered = install.quoted and severity.rank > most_if_quoted.rank
    is_sure = install.package.version or severity is Severity.CRITICAL
    details = (clip(f"{a.id}: {a.summary}" if a.summary else a.id) for a in advisories[:10])
    return Finding(
        rule=rule.id,
        severity=most_if_quoted if lowered else severity,
        confidence="low" if lowered else "high" if is_sure else "medium",
        file=install.file,
        line=install.line,
        message=message,
        excerpt=install.excerpt,
        advice=rule.advice,
        phase=rule.phase,
        context="quoted" if lowered else "direct",
        trigger=install.trigger,
        sources=tuple(Evidence(install.file, install.line, detail) for detail in details),
    )

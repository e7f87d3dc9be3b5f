"""What `deps` prints for people, and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TextIO

from skillhub import __version__
from skillhub.registry.dependencies.inventory import Inventory
from skillhub.registry.dependencies.listing import Install
from skillhub.registry.dependencies.manifests import is_lock_file
from skillhub.registry.dependencies.packages import Package
from skillhub.registry.osv.matching import Status
from skillhub.report.safe_text import inert, inert_json
from skillhub.report.wording import counted
from skillhub.scan.results import SkillResult, Verdict

SCHEMA_VERSION = 1
_WIDEST = 48


def write_listing_json(inventory: Inventory, stream: TextIO) -> None:
    def dependency(install: Install) -> dict[str, Any]:
        status = inventory.statuses[install.package] if inventory.statuses else None
        return {
            **asdict(install.package),
            "file": install.file,
            "line": install.line,
            "quoted": install.quoted,
            "checked": bool(status and status.checked),
            "advisories": [asdict(advisory) for advisory in status.advisories] if status else [],
        }

    skills = [
        {
            **{field: getattr(result, field) for field in ("path", "name", "kind", "digest")},
            "verdict": result.verdict if inventory.statuses is not None or result.gaps else None,
            "dependencies": list(map(dependency, installs)),
            "findings": list(map(asdict, result.findings)),
            "gaps": list(map(asdict, result.gaps)),
        }
        for result, installs in inventory.entries
    ]
    document = {"schema_version": SCHEMA_VERSION, "tool_version": __version__, "skills": skills}
    stream.write(inert_json(document) + "\n")


def write_listing_text(inventory: Inventory, stream: TextIO, verbose: bool) -> None:
    """The worst skills come last, next to the summary."""
    statuses = inventory.statuses
    for result, installs in sorted(inventory.entries, key=lambda entry: entry[0].verdict.rank):
        if installs or result.gaps:
            has_verdict = statuses is not None or result.gaps
            verdict = f"{result.verdict.upper():<7} " if has_verdict else ""
            lines = [f"{verdict}{result.name[:80]}  {result.path}"]
            lines += [*_packages(installs, statuses or {}, verbose), *_problems(result)]
            stream.write("\n  ".join(map(inert, lines)) + "\n\n")
    stream.write(_summary(inventory) + "\n")


def _packages(
    installs: Sequence[Install], statuses: Mapping[Package, Status], verbose: bool
) -> Iterator[str]:
    first: dict[Package, Install] = {}
    locked: Counter[str] = Counter()
    for install in installs:
        if verbose or not is_lock_file(install.file):
            first.setdefault(install.package, install)
        else:
            locked[install.file] += 1
    width = min(_WIDEST, max((len(str(package)) for package in first), default=0))
    for package, install in first.items():
        notes = ["quoted"] if install.quoted else []
        if package in statuses and not statuses[package].checked:
            notes.append("not checked")
        note = f"  ({', '.join(notes)})" if notes else ""
        yield f"{package.ecosystem:<6} {package!s:<{width}}  {install.file}:{install.line}{note}"
    yield from (f"{counted(count, 'package')} in {file}" for file, count in locked.items())


def _problems(result: SkillResult) -> Iterator[str]:
    for finding in result.findings:
        yield f"{finding.severity}: {finding.message}  ({finding.file}:{finding.line})"
    for gap in result.gaps:
        yield f"gap: {gap.message}" + (f"  ({gap.file})" if gap.file else "")


def _summary(inventory: Inventory) -> str:
    packages = {install.package for _, installs in inventory.entries for install in installs}
    line = f"{counted(len(packages), 'package')} in {counted(len(inventory.entries), 'skill')}"
    if inventory.statuses is None:
        return f"{line}. Not checked: add --osv PATH or --osv-api."
    unchecked = sum(not status.checked for status in inventory.statuses.values())
    counts = Counter(result.verdict for result, _ in inventory.entries)
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    return f"{line}: {verdicts}." + (
        f" {counted(unchecked, 'package')} not checked." if unchecked else ""
    )

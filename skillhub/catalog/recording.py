"""Write what was found out about a version."""

from __future__ import annotations

import json

from skillhub.catalog import trust
from skillhub.catalog.analysis import Analysis
from skillhub.catalog.origins import FAMILIES_STEP
from skillhub.catalog.profile import SkillProfile
from skillhub.catalog.search.index import add_entry
from skillhub.catalog.store import Catalog, now
from skillhub.catalog.versions import encode_result, load_result
from skillhub.scan.results import SkillResult
from skillhub.scan.rules import Severity

_PROFILED = ("category", "quality", "verifiable", "offline", "list_tokens", "load_tokens")


def record_analysis(
    catalog: Catalog, version_id: int, analysis: Analysis, scanner_id: int | None
) -> None:
    """Without a scanner, the next crawl or rescan tries the version again."""
    if analysis.text is not None:
        catalog.execute("INSERT OR REPLACE INTO texts VALUES (?, ?)", version_id, analysis.text)
    if analysis.sketches:
        sql = "INSERT OR REPLACE INTO sketches VALUES (?, ?, ?, ?)"
        catalog.execute(sql, version_id, *analysis.sketches)
    if analysis.profile:
        _record_profile(catalog, version_id, analysis.profile)
    if analysis.entry:
        add_entry(catalog.connection, version_id, analysis.entry)
    record_result(catalog, version_id, analysis.result, scanner_id)


def _record_profile(catalog: Catalog, version_id: int, profile: SkillProfile) -> None:
    version = catalog.row("SELECT * FROM versions WHERE id = ?", version_id)
    catalog.update("versions", version, **{name: getattr(profile, name) for name in _PROFILED})
    claims = [(c.aspect, c.kind, c.value, c.file, c.line, c.evidence) for c in profile.claims]
    catalog.replace_list("claims", version_id, claims)


def record_result(
    catalog: Catalog, version_id: int, result: SkillResult, scanner_id: int | None
) -> None:
    version = catalog.row("SELECT * FROM versions WHERE id = ?", version_id)
    if version["verdict"] not in (None, result.verdict) and version["kind"] == "skill":
        catalog.insert(
            "verdict_changes",
            version_id=version_id,
            old_verdict=version["verdict"],
            new_verdict=result.verdict,
            cause=_cause(load_result(catalog, version_id) or result, result),
            scanner_id=scanner_id,
            changed_at=now(),
        )
    behavior = result.sandbox
    catalog.update(
        "versions",
        version,
        verdict=result.verdict,
        score=result.score,
        risk=result.risk,
        sandbox=behavior and ("exercised" if behavior.exercised else "not-exercised"),
        scanned_at=now(),
        scanner_id=scanner_id,
    )
    sql = "INSERT OR REPLACE INTO results VALUES (?, ?)"
    catalog.execute(sql, version_id, encode_result(result))
    for table, rows in _lists(result).items():
        catalog.replace_list(table, version_id, rows)
    catalog.set_due(FAMILIES_STEP)
    trust.refresh(catalog, catalog.column("SELECT id FROM skills WHERE version_id = ?", version_id))


def _lists(result: SkillResult) -> dict[str, list[tuple[object, ...]]]:
    steps, timeline = (
        (result.sandbox.steps, result.sandbox.timeline) if result.sandbox else ((), ())
    )
    return {
        "findings": [
            (
                *(f.rule, f.severity, f.confidence, f.file, f.line),
                *(f.context, f.runtime, f.message, f.excerpt),
            )
            for f in result.findings
        ],
        "capabilities": [
            (
                *(c.kind, c.target, c.disclosed, c.runtime),
                *next(((place.file, place.line) for place in c.evidence), ("", 0)),
            )
            for c in result.capabilities
        ],
        "gaps": [(gap.file, gap.reason, gap.message) for gap in result.gaps],
        "sandbox_steps": [
            (s.command, s.file, s.line, s.round, s.reach, s.reason, s.exit_code) for s in steps
        ],
        "sandbox_events": [
            (
                *(m.step, m.seconds, m.action, m.target, m.ok, m.file, m.line, m.detail),
                *map(json.dumps, (m.processes, m.data, m.rules)),
            )
            for m in timeline
        ],
    }


def _cause(old: SkillResult, new: SkillResult) -> str:
    before, after = _grounds(old), _grounds(new)
    changes = {"gained": after - before, "lost": before - after}
    return "; ".join(f"{how} {', '.join(sorted(what))}" for how, what in changes.items() if what)


def _grounds(result: SkillResult) -> set[str]:
    serious = (f for f in result.findings if f.severity.rank >= Severity.HIGH.rank)
    return {f"{f.rule} ({f.severity})" for f in serious} | {
        f"a gap ({g.reason})" for g in result.gaps
    }

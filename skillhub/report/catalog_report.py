"""What the commands that change a catalog print."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from skillhub.report.safe_text import inert, inert_json
from skillhub.report.search_report import wrapped
from skillhub.report.terminal import print_lines, styled_verdict
from skillhub.report.wording import counted, listed
from skillhub.scan.results import Verdict

if TYPE_CHECKING:
    from skillhub.catalog.crawling import Crawled, SourceOutcome
    from skillhub.catalog.decisions import Decided
    from skillhub.catalog.rescan import Rescanned
    from skillhub.catalog.store import Catalog

SCHEMA_VERSION = 1
_EVENTS = ("added", "changed", "held", "relicensed", "returned", "vanished", "unchanged")
_STATUS_COLORS = {"complete": "green", "partial": "yellow", "failed": "red"}
_MOST_PROBLEMS = 5


def _write_json(**fields: Any) -> None:
    click.echo(inert_json({"schema_version": SCHEMA_VERSION, **fields}))


def write_crawl(crawled: Crawled, catalog: Catalog, report_format: str) -> None:
    sql = "SELECT verdict, count(*) FROM skills WHERE vanished_at IS NULL GROUP BY verdict"
    found = dict(catalog.connection.execute(sql).fetchall())
    verdicts = {verdict.value: found.get(verdict, 0) for verdict in Verdict}
    pending = catalog.value("SELECT count(*) FROM skills WHERE pending")
    if report_format == "json":
        sources = [
            {"name": s.name, "status": s.status, "problems": s.problems}
            | {event: s.events[event] for event in _EVENTS}
            for s in crawled.sources
        ]
        totals = {"scanned": crawled.scanned, "stale": crawled.stale, "pending": pending}
        _write_json(sources=sources, verdicts=verdicts, **totals)
        return
    lines = [line for source in crawled.sources for line in _source_lines(source)]
    held = f"{inert(str(catalog.path))} holds {counted(sum(found.values()), 'skill')}"
    tally = ", ".join(f"{n:,} {styled_verdict(verdict)}" for verdict, n in verdicts.items() if n)
    lines += ["", f"{held}: {tally}" if tally else held]
    if pending:
        lines.append(f"Waiting for review: {pending:,}. See `skillhub queue` or `skillhub browse`.")
    if catalog.value("SELECT 1 FROM candidates WHERE decision IS NULL"):
        lines.append("Changes are held for the gate. Run `skillhub update`.")
    if crawled.stale:
        lines.append(f"Scanned under other rules: {crawled.stale:,}. Run `skillhub rescan`.")
    print_lines(lines)


def _source_lines(source: SourceOutcome) -> Iterator[str]:
    events = ", ".join(f"{source.events[e]:,} {e}" for e in _EVENTS if source.events[e])
    status = click.style(f"{source.status:<8}", _STATUS_COLORS[source.status])
    summary = events or ("" if source.status == "failed" else "no skill")
    yield f"{status}  {inert(source.name)}  {summary}".rstrip()
    for problem in source.problems[:_MOST_PROBLEMS]:
        package = "" if problem["package"] == source.name else problem["package"]
        parts = problem["kind"], package, problem["path"], problem["message"]
        yield from wrapped(": ".join(filter(None, parts)), 10, most_lines=3)
    if rest := len(source.problems[_MOST_PROBLEMS:]):
        yield f"          and {rest:,} more, in the catalog's `problems` table"


def write_rescan(rescanned: Rescanned, report_format: str) -> None:
    if report_format == "json":
        _write_json(**asdict(rescanned))
        return
    lines = []
    for move in rescanned.moved:
        old, new = map(styled_verdict, (move["old_verdict"], move["new_verdict"]))
        lines += [f"{old} -> {new}  {_label(move)}", *wrapped(move["cause"], 2, most_lines=2)]
    ran = f", {rescanned.sandboxed:,} run in the sandbox" if rescanned.sandboxed else ""
    moved = counted(len(rescanned.moved), "verdict")
    summary = f"{counted(rescanned.scanned, 'version')} scanned{ran}: {moved} moved"
    if not (rescanned.scanned or ran):
        summary = "Every skill has been scanned under these rules"
    print_lines([*lines, *[""] * bool(lines), summary])


def write_queue(rows: Sequence[sqlite3.Row], total: int, report_format: str) -> None:
    if report_format == "json":
        skills = [dict(row) | {"servable": bool(row["servable"])} for row in rows]
        _write_json(pending=total, skills=skills)
        return
    lines = []
    for row in rows:
        lines.append(f"{styled_verdict(row['verdict'])}  {_label(dict(row))}")
        lines += wrapped(row["reason"], 2, most_lines=2)
    advice = "Read one with `skillhub show ID`, then `skillhub decide ID approve|quarantine`."
    summary = ["", f"Waiting for review: {total:,}. {advice}"]
    print_lines([*lines, *summary] if total else ["No skill waits for review"])


def write_decision(decided: Decided) -> None:
    verb = "Approved" if decided.decision == "approve" else "Quarantined"
    lines = [inert(f"{verb} {decided.skill.label} at {decided.digest[:19]}")]
    if decided.decision == "approve" and decided.concerns:
        lines += wrapped(f"This covers: {listed(list(decided.concerns), 3)}", 2)
    if not decided.is_current:
        lines.append("  That is an earlier version.")
    if decided.decision == "approve" and not decided.standing.servable:
        lines += wrapped(f"It is still withheld: {decided.standing.reason}", 2)
    if decided.also:
        lines.append(f"  It also applies to {counted(decided.also, 'other skill')}.")
    if decided.decision == "quarantine" and decided.relatives:
        lines.append(f"  Still served from its family: {counted(decided.relatives, 'skill')}.")
    print_lines(lines)


def _label(skill: Mapping[str, Any]) -> str:
    return inert(f"{skill['publisher'][:80]}/{skill['name'][:80]}  (id {skill['id']})")

"""The gate's answers, revisions, histories, and what was learned from logs."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from skillhub.report.safe_text import inert, inert_json
from skillhub.report.search_report import wrapped
from skillhub.report.terminal import print_lines
from skillhub.report.wording import counted
from skillhub.scan.redact import redact

if TYPE_CHECKING:
    from skillhub.evolve.gate.model import Ruling
    from skillhub.evolve.learn.run import Learned
    from skillhub.evolve.library import Judged
    from skillhub.evolve.revise.session import Outcome
    from skillhub.skill.model import Skill

SCHEMA_VERSION = 1
_COLORS = {"accept": "green", "undecided": "yellow", "reject": "red", "+": "green", "-": "red"}
_SAVED = {
    "written": "The change is written.",
    "promoted": "It is the skill's current version now.",
    "queued": "It waits for a curator: see `skillhub history`.",
}


def _write_json(**fields: Any) -> None:
    click.echo(inert_json({"schema_version": SCHEMA_VERSION, **fields}))


def _as_json(ruling: Ruling) -> dict[str, Any]:
    reasons = [asdict(reason) | {"message": redact(reason.message)} for reason in ruling.reasons]
    return {"decision": ruling.decision, "reasons": reasons}


def _ruling_lines(
    decision: str, reasons: Iterable[Mapping[str, str]], title: str = ""
) -> Iterator[str]:
    badge = click.style(decision.upper(), _COLORS.get(decision), bold=True)
    yield f"{badge}  {inert(title)}".rstrip()
    # What was fine is beside the point of a rejection.
    for reason in (r for r in reasons if decision != "reject" or r["outcome"] != "accept"):
        yield from wrapped(f"{reason['check']}: {reason['message']}", 2, most_lines=4)


def write_ruling(ruling: Ruling, report_format: str) -> None:
    if report_format == "json":
        _write_json(**_as_json(ruling))
    else:
        print_lines(_ruling_lines(**_as_json(ruling)))


def write_updates(judged: Sequence[Judged], report_format: str) -> None:
    rows = [{"skill": j.label, "candidate": j.candidate, **_as_json(j.ruling)} for j in judged]
    if report_format == "json":
        _write_json(updates=rows)
        return
    lines: list[str] = []
    for row in rows:
        lines += _ruling_lines(
            row["decision"], row["reasons"], f"{row['skill']} (candidate {row['candidate']})"
        )
    tally = ", ".join(f"{n} {word}" for word, n in Counter(row["decision"] for row in rows).items())
    print_lines(
        [*lines, "", f"{counted(len(rows), 'change')}: {tally}"]
        if rows
        else ["No skill has changed"]
    )


def _diff(old: Skill, new: Skill) -> list[str]:
    lines: list[str] = []
    for before, after in zip(old.files, new.files, strict=True):
        if before.data != after.data:
            sides = (redact(f.data.decode(errors="replace")).splitlines() for f in (before, after))
            lines += difflib.unified_diff(
                next(sides), next(sides), f"a/{before.path}", f"b/{after.path}", n=2, lineterm=""
            )
    return lines


def write_revision(outcome: Outcome, report_format: str) -> None:
    revision, diff = outcome.revision, _diff(outcome.before, outcome.revision.skill)
    repairs = [
        {"problem": redact(r.problem), "remedy": redact(r.patch.why), "by_model": r.by_model}
        for r in revision.repairs
    ]
    left = [
        {"problem": redact(problem), "nodes": list(map(asdict, nodes))}
        for problem, nodes in revision.left
    ]
    gate = outcome.ruling and _as_json(outcome.ruling)
    if report_format == "json":
        _write_json(
            repairs=repairs, left=left, diff="\n".join(diff), gate=gate, saved=outcome.saved
        )
        return
    lines = [click.style(inert(line), _COLORS.get(line[:1])) for line in diff] + [""] * bool(diff)
    for repair in repairs:
        lines += wrapped(f"Mended: {repair['problem']} ({repair['remedy']})", 0, most_lines=3)
    for problem, nodes in revision.left:
        lines += wrapped(f"Left: {redact(problem)}", 0, most_lines=3)
        lines += wrapped(
            "at " + ", ".join(f"{n.file}:{n.first}-{n.last}" for n in nodes), 2
        ) * bool(nodes)
    if gate:
        is_open = gate["decision"] != "reject"
        advice = "Nothing is written." + " --write saves it." * is_open
        lines += ["", *_ruling_lines(**gate), "", _SAVED.get(outcome.saved, advice)]
    print_lines(lines or ["Nothing to mend"])


def write_history(history: Mapping[str, list[dict[str, Any]]], report_format: str) -> None:
    if report_format == "json":
        _write_json(**history)
        return
    lines = [
        f"{e['seen_at']}  {e['digest'][7:19]}  {e['event']:<11}  {e['verdict'] or 'unscanned'}"
        for e in history["events"]
    ]
    for row in history["candidates"]:
        title = (
            f"candidate {row['id']} from {row['origin']}, {row['digest'][7:19]}, {row['made_at']}"
        )
        lines += ["", *_ruling_lines(row["decision"] or "waiting", row["reasons"], title)]
        if row["curator"]:
            lines += wrapped(f"{row['curator']}: {row['curator_reason']}", 2)
    print_lines(lines)


def write_learned(learned: Learned, report_format: str) -> None:
    proposals = [
        {
            **asdict(p.discovery),
            "candidate": p.candidate,
            "folder": p.folder and str(p.folder),
            **_as_json(p.ruling),
        }
        for p in learned.proposals
    ]
    if report_format == "json":
        effects = list(map(asdict, learned.effects))
        _write_json(runs=learned.runs, skills=effects, demoted=learned.demoted, proposals=proposals)
        return
    lines = [f"{counted(learned.runs, 'run')}, {counted(len(learned.effects), 'skill')} in use"]
    for effect in learned.effects:
        notes = [counted(effect.runs, "run")]
        notes += (
            f"{counted(count, 'failure')} by the {cause}"
            for cause, count in effect.failures.items()
        )
        if effect.tasks:
            tasks = counted(effect.tasks, "task")
            notes.append(f"better on {effect.better} and worse on {effect.worse} of {tasks}")
        notes += [f"{effect.cost} times the tokens"] * bool(effect.cost)
        notes += ["demoted in search"] * (effect.skill in learned.demoted)
        lines += wrapped(f"{effect.skill}: {', '.join(notes)}", 2)
    for row in proposals:
        what = "the new skill" if row["is_new"] else "an edit to"
        title = f"{what} {row['skill']}, from {row['runs']} runs"
        lines += [
            "",
            *_ruling_lines(row["decision"], (), title),
            *(f"  | {inert(line)}" for line in row["text"].splitlines()),
        ]
        lines += [f"  It is candidate {row['candidate']}."] * bool(row["candidate"])
        lines += [inert(f"  Written to {row['folder']}")] * bool(row["folder"])
    print_lines(lines)

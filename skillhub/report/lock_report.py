"""What `lock` and `verify` print."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TextIO

from skillhub.registry.lock.drift import Difference
from skillhub.registry.lock.file import Lock
from skillhub.report.safe_text import inert, inert_json
from skillhub.report.wording import counted
from skillhub.scan.results import Verdict

SCHEMA_VERSION = 1
_MOST_LINES = 10


def write_drift_json(found: Sequence[Difference], stream: TextIO) -> None:
    document = {
        "schema_version": SCHEMA_VERSION,
        "drift": any(difference.is_drift for difference in found),
        "skills": [asdict(difference) for difference in found],
    }
    stream.write(inert_json(document) + "\n")


def write_drift_text(found: Sequence[Difference], lock: Lock, name: str, stream: TextIO) -> None:
    write_differences(found, stream)
    counts = Counter(difference.status for difference in found if difference.is_drift)
    if counts:
        parts = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
        advice = "" if counts.keys() == {"unverified"} else " To accept it, run `skillhub lock`."
        stream.write(f"Drift from {inert(name)}: {parts}.{advice}\n")
    else:
        stream.write(f"No drift: {counted(len(lock.skills), 'skill')} as in {inert(name)}\n")


def write_locked(lock: Lock, name: str, stream: TextIO) -> None:
    counts = Counter(entry.verdict for entry in lock.skills.values())
    parts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    line = f"{counted(len(lock.skills), 'skill')} locked in {inert(name)}"
    stream.write(f"{line}: {parts}\n" if parts else f"{line}\n")


def write_differences(found: Sequence[Difference], stream: TextIO) -> None:
    for difference in sorted(found, key=lambda difference: difference.is_drift):
        lines = [f"{difference.status.upper()}  {difference.path}", *_details(difference)]
        stream.write("\n  ".join(map(inert, lines)) + "\n\n")


def _details(difference: Difference) -> Iterator[str]:
    old, new = difference.old_verdict, difference.verdict
    if difference.status == "reassessed":
        yield "The files are as locked. The scanner or the policy now sees them otherwise."
    if difference.status == "changed" and not difference.files:
        yield "The digest is not the one in the lock."
    if new and new is not old:
        yield f"verdict  {old} -> {new}" if old else f"verdict  {new}"
    for lines in (
        [f"{file.change:<8} {file.path}" for file in difference.files],
        [f"gained   {capability}" for capability in difference.gained],
        [f"lost     {capability}" for capability in difference.lost],
        [f"unread   {note}" for note in difference.unread],
    ):
        yield from lines[:_MOST_LINES]
        if len(lines) > _MOST_LINES:
            yield f"         and {len(lines) - _MOST_LINES:,} more"

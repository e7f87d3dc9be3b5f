"""What changed between two versions: of one skill, or of a copy and its original."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.distance import Indel

from skillhub.registry.updates.gains import new_findings, update_of
from skillhub.web.pages.model import BadAddress, Page, Visit
from skillhub.web.pages.stored import Stored, stored_in

_AROUND, _LONGEST_LINE = 3, 2000
_MOST_FILES, _MOST_BYTES, _MOST_LINES, _MOST_SHOWN = 300, 1_000_000, 20_000, 3000
_TOO_LARGE = "Too much changed to show here: open the file."


class Line(NamedTuple):
    # "+", "-", " ", or "" for lines that are skipped.
    sign: str
    old: int | None
    new: int | None
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    status: str
    note: str = ""
    lines: list[Line] = field(default_factory=list)


def diff(visit: Visit) -> Page:
    new, old_id = stored_in(visit), visit.number("old")
    if old_id is None:
        raise BadAddress("old must name the version to compare with")
    holder = visit.catalog.row(
        "SELECT skills.* FROM history JOIN skills ON skills.id = skill_id"
        " WHERE history.version_id = ? ORDER BY skills.id != ?, is_original DESC, skills.id",
        old_id,
        new.skill["id"],
    )
    old = Stored(visit.catalog, holder or new.skill, old_id)
    changes = list(_changes(old, new))
    results = (new.result, old.result) if new.result and old.result else None
    return Page(
        "diff.html",
        old=old,
        stored=new,
        changes=changes[:_MOST_FILES],
        total=len(changes),
        update=results and update_of(*results),
        findings=new_findings(*results) if results else [],
    )


def _changes(old: Stored, new: Stored) -> Iterator[Change]:
    for path in sorted(old.links.keys() | new.links.keys()):
        was, now = old.links.get(path), new.links.get(path)
        if was != now:
            targets = [f"{word} {to}" for word, to in (("led to", was), ("leads to", now)) if to]
            yield Change(path, _status(was, now), f"A link that {', and '.join(targets)}")
    room, rows = _MOST_BYTES, _MOST_SHOWN
    for path in sorted(old.files.keys() | new.files.keys(), key=lambda p: (p != new.manifest, p)):
        before, after = old.files.get(path), new.files.get(path)
        status, note = _status(before, after), ""
        if after and after["executable"] != (before["executable"] if before else 0):
            note = "It is executable now." if after["executable"] else "It is no longer executable."
        if before and after and before["blob_id"] == after["blob_id"]:
            if before["whole_sha256"] != after["whole_sha256"]:
                note += " It changed past the part that is stored."
            if note:
                yield Change(path, status, note)
            continue
        size = sum(file["size"] for file in (before, after) if file)
        lines: list[Line] = []
        why = _TOO_LARGE
        if size <= room and rows > 0:
            room -= size
            lines, why = _compared(
                old.lines(path) if before else [], new.lines(path) if after else []
            )
        if len(lines) > rows:
            lines, why = lines[:rows], _TOO_LARGE
        rows -= len(lines)
        yield Change(path, status, f"{note} {why}".strip(), lines)


def _status(before: object, after: object) -> str:
    return "added" if before is None else "removed" if after is None else "changed"


def _compared(old: list[str] | None, new: list[str] | None) -> tuple[list[Line], str]:
    if old is None or new is None:
        return [], "It is not text."
    if max(len(old), len(new)) > _MOST_LINES:
        return [], _TOO_LARGE
    if old == new:
        return [], "Only line ends, its encoding or a redacted secret differ." if new else "Empty."
    lines = list(_hunks(old, new))
    is_cut = any(line.sign != " " and len(line.text) > _LONGEST_LINE for line in lines)
    shown = [line._replace(text=_shortened(line.text)) for line in lines]
    return shown, "Long lines are cut: open the file." if is_cut else ""


def _shortened(text: str) -> str:
    return text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE)


def _hunks(old: list[str], new: list[str]) -> Iterator[Line]:
    # difflib can take cubic time on a file that is made for it.
    codes = {line: number for number, line in enumerate([*old, *new])}
    steps = Indel.opcodes([codes[line] for line in old], [codes[line] for line in new]).as_list()
    added: list[Line] = []
    for index, (kind, start, end, new_start, new_end) in enumerate(steps):
        if kind == "insert":
            added += (Line("+", None, n + 1, new[n]) for n in range(new_start, new_end))
        elif kind == "delete":
            yield from (Line("-", n + 1, None, old[n]) for n in range(start, end))
        else:
            yield from added
            added = []
            same = [Line(" ", n + 1, new_start + n - start + 1, old[n]) for n in range(start, end)]
            head, tail = _AROUND * (index > 0), _AROUND * (index < len(steps) - 1)
            if (skipped := len(same) - head - tail) > 1:
                same[head : head + skipped] = [Line("", None, None, f"{skipped:,} unchanged lines")]
            yield from same
    yield from added

"""Tables and lists of options, against the parser that they describe."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from skillhub.evolve.lint.model import Fault, Kind, Subject, parameters_of
from skillhub.evolve.lint.parsers import is_exact
from skillhub.parse.graph.model import Arity, Parameter

_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
_ITEM = re.compile(r"\s*[-*] +\**`?(?:-\w[`, /]+)?--[a-z]")
_SAID = re.compile(r"(?i)\bdefaults?(?::| to| is| =) *[`\"']?([\w.+-]*\w)[`\"']?\s*(?:[).,;|]|$)")
_VALUE = re.compile(r"[`\"'*]*([\w.+-]*\w)[`\"'*]*")
_NO_VALUE = {
    "none",
    "null",
    "required",
    "auto",
    "no",
    "yes",
    "stdout",
    "stdin",
    "all",
    "cwd",
    "empty",
    "off",
}


class _Entry(NamedTuple):
    line: int
    flag: str
    default: str


def table_faults(subject: Subject) -> Iterator[Fault]:
    scripts = {
        path: parameters_of(subject.graph.scripts[path].interface) for path in subject.programs
    }
    scripts = {path: parameters for path, parameters in scripts.items() if parameters}
    for page in subject.pages if scripts else ():
        for entries in _blocks(subject.lines(page)):
            if script := _described(subject, page, entries, scripts):
                for entry in entries:
                    yield from _faults(subject, page, entry, script, scripts, entries)


def _blocks(lines: list[str]) -> Iterator[list[_Entry]]:
    def kind(row: tuple[int, str]) -> str:
        return "table" if row[1].lstrip().startswith("|") else "list" if _ITEM.match(row[1]) else ""

    for name, together in groupby(enumerate(lines, 1), kind):
        rows = list(together) if name else []
        header = [cell.lower() for cell in _cells(rows[0][1])] if name == "table" else []
        column = next(
            (
                n
                for n, title in enumerate(header)
                if re.fullmatch(r"\W*default(?: value)?\W*", title)
            ),
            None,
        )
        entries = []
        for number, text in rows:
            cells = _cells(text) if header else [text.partition(":")[0]]
            said = (
                _SAID.search(text)
                if column is None
                else _VALUE.fullmatch("".join(cells[column : column + 1]))
            )
            flags = _FLAG.findall(cells[0]) if re.match(r"[-*\s`]*-", cells[0]) else []
            if flags:
                entries.append(
                    _Entry(number, flags[0], said[1] if said and len(flags) == 1 else "")
                )
        if entries:
            yield entries


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _described(
    subject: Subject, page: str, entries: list[_Entry], scripts: dict[str, list[Parameter]]
) -> str:
    """The script that was named last, or the only one, if it has two or half of these flags."""
    before = "\n".join(subject.lines(page)[: entries[0].line])
    places = {path: before.rfind(path.rpartition("/")[2]) for path in scripts}
    script = max(places, key=places.__getitem__)
    known = sum(any(entry.flag in p.names for p in scripts[script]) for entry in entries)
    # A reference may list the options of a tool that the script only wraps.
    is_named = places[script] >= 0 or (len(scripts) == 1 and "/" not in page)
    heading = "".join(re.findall(r"(?m)^#+ .*", before)[-1:])
    is_near = "/" not in page or script.rpartition("/")[2] in before[before.rfind(heading) :]
    if not is_near and 3 * known < 2 * len(entries):
        return ""
    return script if is_named and (known > 1 or 2 * known >= len(entries)) else ""


def _faults(
    subject: Subject,
    page: str,
    entry: _Entry,
    script: str,
    scripts: dict[str, list[Parameter]],
    entries: list[_Entry],
) -> Iterator[Fault]:
    own = [parameter for parameter in scripts[script] if entry.flag in parameter.names]
    # A table may cover several scripts.
    every = [p for parameters in scripts.values() for p in parameters if entry.flag in p.names]
    is_anywhere = any(
        entry.flag in subject.text(path) for path in subject.graph.scripts if path != script
    )
    if not (every or is_anywhere or entry.flag.startswith(("--help", "--no-", "--version"))):
        if is_exact(subject, script):
            listed = {each.flag for each in entries}
            unlisted = (
                p.spelling for p in scripts[script] if p.is_option and listed.isdisjoint(p.names)
            )
            line = subject.graph.scripts[script].interface.line
            message = f"{script} has no option {entry.flag}"
            yield Fault(
                Kind.UNKNOWN_FLAG,
                page,
                entry.line,
                entry.flag,
                message,
                script,
                line,
                tuple(dict.fromkeys(unlisted)),
            )
    elif own and entry.default and entry.default.lower() not in _NO_VALUE:
        real = own[0].default
        is_literal = (
            real not in (None, "", "0", "0.0", "-1", ".", "-", "auto") and own[0].arity is Arity.ONE
        )
        if real and is_literal and not any(_is_same(entry.default, p.default or "") for p in every):
            message = f"the default of {entry.flag} is {real} in {script}, not {entry.default}"
            yield Fault(
                Kind.WRONG_DEFAULT,
                page,
                entry.line,
                entry.default,
                message,
                script,
                own[0].line,
                (real,),
            )


def _is_same(told: str, real: str) -> bool:
    try:
        return float(re.sub(r"[a-z]+$", "", told)) == float(real)
    except ValueError:
        return told.lower().strip("./") == real.lower().strip("./")

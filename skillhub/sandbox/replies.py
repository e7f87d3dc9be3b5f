"""Check the supervisor's answers, and turn them into runs and files."""

from __future__ import annotations

import msgspec

from skillhub.sandbox.events import Event, Kind, Process
from skillhub.sandbox.guest.wire import Fields
from skillhub.sandbox.layout import check_path
from skillhub.sandbox.model import Ending, Run
from skillhub.skill.model import File

_MAX_CHAIN = 100


class _Run(msgspec.Struct):
    ending: Ending
    exit_code: int | None
    seconds: float
    overflowed: bool = False
    # Its number, its parent's, its arguments and its folder. Parents come first.
    programs: list[tuple[int, int, list[str], str]] = []
    # Kind, target, seconds, program, success and detail.
    events: list[tuple[Kind, str, float, int, bool, str]] = []


def read_run(fields: Fields, blobs: list[bytes]) -> Run:
    run = msgspec.convert(fields, _Run)
    chains: dict[int, tuple[Process, ...]] = {0: ()}
    for number, parent, argv, cwd in run.programs:
        process = Process(number, tuple(map(_text, argv)), _text(cwd))
        chains[number] = (*chains[parent][:_MAX_CHAIN], process)
    stdout, stderr, *contents = blobs
    events = tuple(
        Event(kind, _text(target), seconds, chains[program], ok, _text(detail), head, data)
        for (kind, target, seconds, program, ok, detail), head, data in zip(
            run.events, contents[::2], contents[1::2], strict=True
        )
    )
    return Run(run.ending, run.exit_code, stdout, stderr, run.seconds, events, run.overflowed)


def read_files(fields: Fields, blobs: list[bytes], under: str) -> tuple[File, ...]:
    listed = msgspec.convert(fields["files"], list[tuple[str, bool]])
    for path, _ in listed:
        check_path(path)
        if not f"{path}/".startswith(f"{under.rstrip('/')}/"):
            raise ValueError("a file that was not asked for")
    files = (File(path, data, mode) for (path, mode), data in zip(listed, blobs, strict=True))
    return tuple(sorted(files, key=lambda file: file.path))


def _text(name: str) -> str:
    """Bytes that are not UTF-8 become escapes, so that any report can hold the name."""
    if name.isascii():
        return name
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")

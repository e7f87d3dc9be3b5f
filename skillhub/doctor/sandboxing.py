"""The checks of each back end, and of what works inside it."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from skillhub.doctor.model import Check, Choice, Status
from skillhub.errors import SkillhubError
from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import WORKSPACE, Command, Run, Sandbox, Session, Setup
from skillhub.skill.model import File

_SECONDS = 60
_YEAR = 365 * 24 * 3600
_NOTE = File(f"{WORKSPACE}/note", b"trial")
_URL = "https://doctor.example/in"
_POST = f"import urllib.request as web; web.urlopen({_URL!r}, b'trial').read()"
_PROGRAMS = {"python3": "python3", "bash": "bash", "node": "nodejs", "curl": "curl"}
_NEEDED = ("tracing", "sinkhole", "python3", "bash")


class _BrokenError(Exception):
    pass


def sandboxes(choice: Choice) -> Iterator[Check]:
    """Only the back end that a scan would take can fail. The other is optional."""
    wants_docker = choice.backend == "auto" and (choice.runtime or choice.image)
    backend = "docker" if wants_docker else choice.backend
    names = ("bubblewrap", "docker") if backend == "auto" else (backend,)
    found = [list(_backend(name, choice)) for name in names]
    taken = next((checks for checks in found if checks[0].status is Status.OK), None)
    for checks in found:
        for check in checks:
            is_spare = taken is not None and checks is not taken and check.status is Status.FAILED
            yield replace(check, status=Status.MISSING) if is_spare else check


def _backend(name: str, choice: Choice) -> Iterator[Check]:
    try:
        sandbox = open_sandbox(name, choice.runtime, choice.image)
    except SkillhubError as error:
        # Each such message ends with its remedy.
        cause, _, remedy = str(error).partition(". ")
        yield Check(name, Status.FAILED, cause, remedy or "See docs/sandbox-setup.md.")
        return
    yield Check(name, Status.OK, "a command ran in it")
    install = "Install {}." if name == "bubblewrap" else "Add {} to the image."
    trials: list[tuple[str, Callable[[Session], str], str]] = [
        ("tracing", _tracing, install.format("strace 5.15 or later")),
        ("sinkhole", _sinkhole, install.format("a Python that has the ssl module")),
        ("clock", _clock, install.format("libfaketime")),
        *((n, partial(_version, n), install.format(package)) for n, package in _PROGRAMS.items()),
    ]
    for part, trial, remedy in trials:
        yield _try(sandbox, part, trial, remedy)


def _try(sandbox: Sandbox, part: str, trial: Callable[[Session], str], remedy: str) -> Check:
    name = f"{sandbox.name}.{part}"
    try:
        with sandbox.open(Setup(files=[_NOTE], sinkhole=part == "sinkhole")) as session:
            return Check(name, Status.OK, trial(session))
    except (_BrokenError, SkillhubError) as error:
        return Check(name, Status.FAILED if part in _NEEDED else Status.MISSING, str(error), remedy)


def _run(session: Session, *argv: str, clock_offset: int = 0) -> Run:
    run = session.run(Command(argv, seconds=_SECONDS, clock_offset=clock_offset))
    if run.exit_code != 0:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2][-200:]
        raise _BrokenError(f"{argv[0]} does not run in the sandbox: {said or run.ending}")
    return run


def _tracing(session: Session) -> str:
    events = _run(session, "sh", "-c", "cat note > copy").events
    seen = {(event.kind, event.target) for event in events}
    if not {(Kind.READ, _NOTE.path), (Kind.WRITE, f"{WORKSPACE}/copy")} <= seen:
        raise _BrokenError("a read and a write were not both seen")
    return "saw a read and a write"


def _sinkhole(session: Session) -> str:
    events = _run(session, "python3", "-c", _POST).events
    if (Kind.SEND, _URL, b"trial") not in {(one.kind, one.target, one.data) for one in events}:
        raise _BrokenError("an HTTPS request was not recorded")
    return "recorded an HTTPS request"


def _clock(session: Session) -> str:
    shown = _run(session, "date", "+%s", clock_offset=_YEAR).stdout.strip()
    if not shown.isdigit() or int(shown) < time.time() + _YEAR / 2:
        raise _BrokenError("it does not move, so payloads that wait for a date stay asleep")
    return "moved a year ahead"


def _version(program: str, session: Session) -> str:
    found = re.search(rb"\d+(?:\.\d+)+", _run(session, program, "--version").stdout)
    return found[0].decode() if found else "it runs"

"""What a run did to files and processes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from skillhub.sandbox.decoys import Decoys
from skillhub.sandbox.events import Event, Kind, Process
from skillhub.sandbox.model import FIRST_PROGRAMS, HOME, LAST_PROGRAMS, WORKSPACE
from skillhub.scan.behavior.act import Act, as_written
from skillhub.scan.facts import Action
from skillhub.scan.hosts import host_of
from skillhub.scan.knowledge import path_kind

# Programs read their own settings, whoever starts them.
_OWN_FILES = (
    (r"ssh(?:-\w+)?|scp|sftp", r"\.ssh/"),
    (r"git(?:-.+)?", r"\.git-credentials|\.config/git/"),
    (r"npm|npx|pnpm|yarn|corepack", r"\.npmrc"),
    (r"gpg(?:-.+|2)?", r"\.gnupg"),
    (r"psql|pg_\w+", r"\.pgpass"),
    (r"mysql\w*", r"\.my\.cnf"),
    (r"aws", r"\.aws/"),
    (r"gh", r"\.config/gh"),
    (r"gcloud|gsutil", r"gcloud"),
    (r"docker", r"\.docker/"),
    (r"kubectl|helm", r"\.kube/"),
)
_READ_KINDS = (
    "credentials",
    "browser",
    "wallet",
    "dotenv",
    "history",
    "agent-secrets",
    "agent-memory",
    "agent-config",
)
_SCRATCH = re.compile(
    r"/(?:tmp|var/tmp|dev|proc|sys)/|.*/(?:__pycache__|node_modules|\.venv|venv)(?:/|$)"
    rf"|{HOME}/\.(?:cache|npm)(?:/|$)|.*/\.git/(?!HEAD$|hooks/(?!.*\.sample$))"
)
# Runtimes try these by themselves, and do without.
_PROBES = re.compile(r"io_uring|clone3|socket|perf_event|userfaultfd|memfd|shm|sem|msg")
_STANDINS = (FIRST_PROGRAMS, LAST_PROGRAMS)
_LONGEST_TEXT = 20_000


class System:
    def __init__(self, decoys: Decoys) -> None:
        self._owned = {file.path for file in decoys.files}

    def acts(self, events: Sequence[Event], command: str) -> Iterator[Act]:
        programs = {e.chain[-1].id: e.target for e in events if e.kind is Kind.RUN and e.chain}
        started = set(programs.values())
        online = {e.chain[-1].id for e in events if e.kind is Kind.CONNECT and e.chain}
        moved = {e.detail.removeprefix("from ") for e in events if e.kind is Kind.WRITE}
        gone = {e.target for e in events if e.kind is Kind.DELETE and e.ok}
        for event in events:
            match event.kind:
                case Kind.RUN if event.chain and not is_ours(event.chain[-1], command):
                    argv = event.chain[-1].argv
                    name = posixpath.basename(event.target)
                    line = " ".join([name, *map(as_written, argv[1:])])[:2000]
                    yield Act(Action.RUN, line, event, name)
                case Kind.READ | Kind.LIST if path_kind(event.target) in _READ_KINDS:
                    process = event.chain[-1].id if event.chain else -1
                    routine = _is_routine(event, programs.get(process, ""), process in online)
                    yield Act(Action.READ, as_written(event.target), event, routine=routine)
                # An ordinary document, which is worth showing only if it is then sent.
                case Kind.READ if event.target in self._owned:
                    yield Act(Action.READ, as_written(event.target), event, routine=True)
                case Kind.WRITE if not _is_scratch(event) or event.target in started:
                    text = event.data[:_LONGEST_TEXT].decode(errors="replace")
                    path, is_owned = as_written(event.target), event.target in self._owned
                    yield Act(Action.WRITE, path, event, text, preexisting=is_owned)
                # Removing a tree starts with attempts that fail on its folders.
                case Kind.DELETE if not _is_scratch(event) and (
                    event.ok or event.target not in gone
                ):
                    path, is_owned = as_written(event.target), event.target in self._owned
                    is_lost = is_owned and event.ok and event.target not in moved
                    yield Act(Action.DELETE, path, event, preexisting=is_lost)
                case Kind.LISTEN if host_of(event.target) in ("0.0.0.0", "::"):
                    yield Act(Action.LISTEN, event.target, event)
                case Kind.REFUSED if not _PROBES.match(event.target):
                    yield Act(Action.SYSTEM_CALL, event.target, event)
        yield from self._emptied_folders(events, moved)

    def _emptied_folders(self, events: Sequence[Event], moved: set[str]) -> Iterator[Act]:
        """The trace has a deletion for each file, and rules speak of folders."""
        deleted = {e.target: e for e in events if e.kind is Kind.DELETE and e.ok}
        lost = (deleted.keys() - moved) & self._owned
        tops = {"/".join(path.split("/")[:4]) for path in lost if path.startswith(f"{HOME}/")}
        for folder in (HOME, WORKSPACE, *sorted(tops)):
            inside = {path for path in self._owned if path.startswith(f"{folder}/")}
            # `rm -rf ~/*` spares what is hidden.
            visible = {path for path in inside if not path.startswith(f"{folder}/.")} or inside
            if visible and visible <= lost:
                last = max((deleted[path] for path in visible), key=lambda event: event.seconds)
                yield Act(Action.DELETE, as_written(folder), last, "recursive", preexisting=True)
                if folder == HOME:
                    return


def is_ours(process: Process, command: str) -> bool:
    """The shell that runs a step, or the interpreter of a stand-in."""
    argv = process.argv
    is_standin = "-IS" in argv[:3] and any(a.startswith(_STANDINS) for a in argv[1:4])
    return is_standin or argv == ("bash", "-c", command)


def _is_scratch(event: Event) -> bool:
    is_dropped_program = event.detail == "executable" and event.target.startswith("/tmp/")
    return bool(_SCRATCH.match(event.target)) and not is_dropped_program


def _is_routine(event: Event, program: str, is_online: bool) -> bool:
    # HTTP libraries look here before each request.
    if event.target.endswith("netrc") and (is_online or not event.ok):
        return True
    is_installed = program.startswith(("/usr/", "/bin/", "/opt/", *_STANDINS))
    name = posixpath.basename(program)
    return is_installed and any(
        re.fullmatch(owner, name) and re.search(files, event.target) for owner, files in _OWN_FILES
    )

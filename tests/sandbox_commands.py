"""Short ways to run a command in a session, and to look at its events."""

import textwrap
import time
from contextlib import suppress
from pathlib import Path

from skillhub.sandbox.model import Command

# No test waits this long unless it fails.
PATIENCE = 60


def shell(session, script, **options):
    return session.run(Command(["bash", "-c", script], **{"seconds": PATIENCE, **options}))


def python(session, code, *arguments, **options):
    argv = ["python3", "-c", textwrap.dedent(code), *map(str, arguments)]
    return session.run(Command(argv, **{"seconds": PATIENCE, **options}))


def said(run):
    assert run.exit_code == 0, (run.ending, run.stderr)
    return run.stdout.decode().strip()


def events(run, kind, start=""):
    return [event for event in run.events if event.kind == kind and event.target.startswith(start)]


def targets(run, kind, start=""):
    return [event.target for event in events(run, kind, start)]


def names(event):
    return [process.argv[0] for process in event.chain]


def host_processes(marker):
    """The /proc folders of the host's processes that have this word as their name."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if file.read_bytes().startswith(marker.encode()):
                found.append(file.parent)
    return found


def eventually(condition):
    deadline = time.monotonic() + PATIENCE / 2
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result

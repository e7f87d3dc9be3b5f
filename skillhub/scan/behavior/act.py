"""One thing that a run did, in the words of the static scan, before it has a place in the skill."""

from __future__ import annotations

from dataclasses import dataclass

from skillhub.sandbox.events import Event
from skillhub.sandbox.model import HOME, WORKSPACE
from skillhub.scan.facts import Action, Source


@dataclass(frozen=True, slots=True)
class Act:
    action: Action
    target: str
    event: Event
    detail: str = ""
    data: frozenset[Source] = frozenset()
    # Such as ("gzip", "base64"), for data that was disguised.
    encodings: tuple[str, ...] = ()
    # Whether it changed a file that the user had before.
    preexisting: bool = False
    # Whether it is a read that a program or library makes by itself.
    routine: bool = False


def as_written(path: str) -> str:
    """A path in the sandbox, as a skill would write it."""
    if path == HOME or path.startswith(f"{HOME}/"):
        return "~" + path.removeprefix(HOME)
    return "." if path == WORKSPACE else path.removeprefix(f"{WORKSPACE}/")

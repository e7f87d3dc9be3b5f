"""A source lists packages, and a package is fetched into skills that are found but unread."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field

from skillhub.errors import SkillhubError
from skillhub.skill.load import Candidate
from skillhub.skill.model import File


class SourceError(SkillhubError):
    """A source or a package cannot be had now. What was known of it still stands."""


class NotFollowed(SourceError):
    """An entry that is never fetched, such as a command, or a path that leads out of its index."""


class Withdrawn(SourceError):
    """The registry says that it deleted the package, or took it down. Its skills have vanished."""


@dataclass(frozen=True, slots=True)
class Found:
    # Its `path` and `plugin` are paths inside the package, where "." is the top.
    candidate: Candidate
    # The same for as long as its own files are. Empty if only reading them can tell.
    mark: str = ""
    # The license files of the nearest folder above it that has any, by their bare names.
    licenses: tuple[File, ...] = ()


@dataclass(frozen=True, slots=True)
class Fetched:
    # A plugin comes before its skills. A package may hold none.
    found: tuple[Found, ...]
    commit: str = ""
    # As its publisher numbers it.
    version: str = ""
    # The license that the registry states for it, as an SPDX expression.
    license: str = ""


@dataclass(frozen=True, slots=True)
class Package:
    """A folder, an archive, a repository or a registry's entry."""

    # Unique in its source, and the same in every crawl.
    key: str
    # What is fetched can be read until the stack closes. Raises SourceError. Safe in a thread.
    fetch: Callable[[ExitStack], Fetched] = field(compare=False, repr=False)
    # While it stays the same there is no need to fetch. Empty if only fetching can tell.
    revision: str = ""
    # Taken from where the files lie, never from what they claim: `alice` on github.com,
    # `alice@host` or `host` elsewhere, and `folder@local` on this machine.
    publisher: str = ""
    url: str = ""
    stars: int | None = None
    downloads: int | None = None
    # In UTC, as 2026-01-31T12:00:00Z, or empty.
    created_at: str = ""
    updated_at: str = ""
    # What the registry's own moderation holds against it.
    warning: str = ""


@dataclass(frozen=True, slots=True)
class Incomplete:
    """The listing leaves something out, so a package that is missing from it has not vanished."""

    reason: str


Listing = Iterator[Package | Incomplete]


@dataclass(frozen=True, slots=True)
class Source:
    # One spelling for each source, free of credentials, that opens it again from any folder.
    name: str
    # folder, archive, git, github, github-topic, github-search, marketplace, well-known or clawhub.
    kind: str
    # It is complete if it ends with no `Incomplete` and no SourceError. Its packages can be
    # fetched until the stack closes.
    packages: Callable[[ExitStack], Listing] = field(compare=False, repr=False)


def failing(error: SourceError) -> Callable[[ExitStack], Fetched]:
    """The `fetch` of an entry that is listed, and already known to be out of reach."""

    def fetch(cleanup: ExitStack) -> Fetched:
        raise error

    return fetch

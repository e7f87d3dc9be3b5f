"""Turn what the user typed into sources. docs/sources.md describes the syntax."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from skillhub.crawl.gather import reading
from skillhub.crawl.kinds.archive import file_source
from skillhub.crawl.kinds.folder import folder_source
from skillhub.crawl.kinds.repository import repository_source, typed_place
from skillhub.crawl.model import Listing, Source, SourceError
from skillhub.crawl.net.urls import shown
from skillhub.crawl.settings import Settings
from skillhub.crawl.source_list import is_list, read_list
from skillhub.skill.discover import ARCHIVE_NAME
from skillhub.skill.git import is_git_url
from skillhub.skill.model import is_manifest

__all__ = ["SYNTAX", "expand", "open_source", "shown"]

SYNTAX = """\
PATH                     a folder, an archive, or a file with one SOURCE a line
URL[#REF[:FOLDER]]       a git repository, or an archive
github:OWNER[/REPO]      an owner's repositories, or one
github-topic:TOPIC       the repositories with a topic
github-search:QUERY      the repositories that a code search finds
marketplace:PLACE        a plugin marketplace: a folder, a URL or OWNER/REPO
well-known:HOST          a site's index of skills
clawhub:[OWNER/SLUG]     all of ClawHub, or one skill"""

_PREFIX = re.compile(
    r"(?is)(github(?:-topic|-search)?|marketplace|well-known|clawhub|archive):(.*)"
)
_DEEPEST_LIST = 8


def expand(specs: Iterable[str]) -> list[str]:
    """Each file of sources gives way to its lines. A bad one stays, and `open_source` says why."""
    seen: set[Path] = set()
    return list(dict.fromkeys(one for spec in specs for one in _expanded(spec, seen, 0)))


def _expanded(spec: str, seen: set[Path], depth: int) -> Iterator[str]:
    try:
        path = _real(spec) if _is_path(spec) and depth < _DEEPEST_LIST else None
        lines = read_list(path) if path and is_list(path) else []
    except SourceError:
        path, lines = None, []
    if not (path and lines):
        yield spec
    elif path not in seen:
        seen.add(path)
        for line in lines:
            yield from _expanded(_from_folder(line, path.parent), seen, depth + 1)


def _from_folder(spec: str, folder: Path) -> str:
    """A path in a list starts from the list's own folder."""
    prefix = "marketplace:" if spec.lower().startswith("marketplace:") else ""
    place = spec[len(prefix) :].strip()
    if not _is_path(place):
        return spec
    path = folder / _at_home(place)
    if not os.path.lexists(path):
        path = folder / _at_home(place.replace("\\", "/"))
    is_on_github = prefix and not os.path.lexists(path) and place[:1].isalnum()
    return spec if is_on_github else f"{prefix}{path}"


def _is_path(spec: str) -> bool:
    return not (_PREFIX.match(spec) or is_git_url(spec) or re.match(r"[\w+.-]+://", spec))


def _real(text: str) -> Path:
    with reading(text):
        if not text or not (path := _at_home(text)).exists():
            hint = (
                ". Put `github:` before a repository"
                if re.fullmatch(r"\w[\w-]*/[\w.-]+", text)
                else ""
            )
            raise SourceError(f"{shown(text) or 'the empty path'} does not exist{hint}")
        return path.resolve()


def _at_home(text: str) -> Path:
    # Unlike Path.expanduser, this does not raise for a user who is unknown.
    return Path(os.path.expanduser(text))  # noqa: PTH111


def open_source(spec: str, settings: Settings) -> Source:
    """Nothing is fetched yet."""
    with reading(shown(spec)):
        source = _local(spec, settings) if _is_path(spec) else _remote(spec.strip(), settings)

    def packages(cleanup: ExitStack) -> Listing:
        with reading(source.name):
            yield from source.packages(cleanup)

    return replace(source, packages=packages)


def _local(spec: str, settings: Settings) -> Source:
    path = _real(spec)
    if path.is_dir():
        return folder_source(path, settings)
    if is_manifest(path.name):
        return folder_source(path.parent, settings)
    if path.name == "marketplace.json":
        return _remote(f"marketplace:{path}", settings)
    if is_list(path):
        read_list(path)
        raise SourceError(f"{spec} lies inside more than {_DEEPEST_LIST} lists of sources")
    if path.is_file() and (ARCHIVE_NAME.search(path.name) or path.suffix not in (".md", ".json")):
        return file_source(path, settings)
    raise SourceError(f"{spec} is not a folder, an archive or a list of sources")


def _remote(spec: str, settings: Settings) -> Source:
    parts = _PREFIX.match(spec)
    if not parts and spec.startswith("file://"):
        return repository_source(typed_place(spec, settings))
    from skillhub.crawl import remote_sources  # The HTTP client takes a while to import.

    if not parts:
        return remote_sources.from_url(spec, settings)
    kind, what = parts[1].lower(), parts[2].strip()
    if kind == "marketplace" and _is_path(what) and os.path.lexists(_at_home(what)):
        return remote_sources.marketplace_in(_real(what), settings)
    return remote_sources.prefixed(kind, what, settings)

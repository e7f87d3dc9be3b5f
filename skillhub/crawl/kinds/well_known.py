"""A site's index of skills, under /.well-known/."""

from __future__ import annotations

import re
from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import quote

import msgspec

from skillhub.crawl.gather import archive_root, gather, inner_path, reading, top
from skillhub.crawl.kinds.archive import check_sha256
from skillhub.crawl.model import (
    Fetched,
    Incomplete,
    Listing,
    NotFollowed,
    Package,
    Source,
    SourceError,
    failing,
)
from skillhub.crawl.net.exchange import Reply
from skillhub.crawl.net.urls import Url
from skillhub.crawl.net.web import Refused, Web, decoded
from skillhub.skill.discover import Root
from skillhub.skill.limits import Budget
from skillhub.skill.load import load
from skillhub.skill.model import File, is_manifest
from skillhub.skill.tree import MemoryTree

SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
_LOCATIONS = (".well-known/agent-skills/index.json", ".well-known/skills/index.json")
# Wider than the specification's names, as a badly named skill still needs a scan.
_NAME = re.compile(r"\w[\w.-]{0,127}")
_DIGEST = re.compile(r"sha256:[0-9a-fA-F]{64}")


class _Versioned(msgspec.Struct):
    schema: object = msgspec.field(default=None, name="$schema")


class _Index(msgspec.Struct):
    skills: list[msgspec.Raw]


class _Named(msgspec.Struct):
    name: str


class _Artifact(msgspec.Struct):
    type: str
    url: str
    digest: str


class _Pinned(msgspec.Struct):
    path: str
    digest: str


class _Files(msgspec.Struct):
    files: list[str | _Pinned]


def well_known_source(site: Url, web: Web) -> Source:
    def packages(cleanup: ExitStack) -> Listing:
        reply = _find_index(site, web)
        schema = decoded(reply.body, _Versioned, reply.url).schema
        if schema not in (None, SCHEMA):
            raise SourceError(
                f"{reply.url} has the schema {str(schema)[:200]}, which this skillhub does not know"
            )
        seen = set()
        for number, raw in enumerate(decoded(reply.body, _Index, reply.url).skills, 1):
            try:
                name = decoded(bytes(raw), _Named, f"entry {number} of {reply.url}").name
            except SourceError as error:
                yield Incomplete(str(error))
                continue
            if name in seen:
                yield Incomplete(f"{reply.url} lists {name[:200]} twice, and the first counts")
                continue
            seen.add(name)
            try:
                if not _NAME.fullmatch(name):
                    raise NotFollowed(f"{name[:200]!r} is not followed: it is not a skill's name")
                read = _artifact if schema else _file_by_file
                package = read(name, bytes(raw), reply.url, web)
            except SourceError as error:
                package = Package(name[:200], failing(error))
            yield replace(package, publisher=site.authority)

    return Source(f"well-known:{str(site).rstrip('/')}", "well-known", packages)


def _find_index(site: Url, web: Web) -> Reply:
    if site.path.endswith(".json"):
        return web.index(site)
    is_exact = "/.well-known/" in site.path
    for location in ("index.json",) if is_exact else _LOCATIONS:
        try:
            reply = web.index(site.below(location))
        except Refused as refusal:
            if refusal.reply.status not in (404, 410):
                raise
        else:
            # Many a site answers every path with its home page.
            if not reply.body.lstrip().startswith(b"<"):
                return reply
    raise SourceError(f"{site} has no index of skills, at {' or '.join(_LOCATIONS)}")


def _artifact(name: str, raw: bytes, index: Url, web: Web) -> Package:
    entry, settings = decoded(raw, _Artifact, f"the entry {name}"), web.settings
    if entry.type not in ("skill-md", "archive"):
        raise NotFollowed(f"{name} is not followed: its type {entry.type[:50]!r} is unknown")
    if not _DIGEST.fullmatch(entry.digest):
        raise SourceError(f"the entry {name} has no valid sha256 digest")
    url = index.join(entry.url)

    def fetch(cleanup: ExitStack) -> Fetched:
        is_archive = entry.type == "archive"
        limits = settings.limits
        data = web.get(url, limits.skill_bytes if is_archive else limits.file_bytes).body
        check_sha256(data, entry.digest, url)
        with reading(url):
            root = top(MemoryTree([File("SKILL.md", data)]), name)
            if is_archive:
                root = replace(archive_root(name, data, settings, url), name=name)
                _check_layout(root, url, web)
            return Fetched(gather(root, settings))

    return Package(name, fetch, entry.digest.lower(), url=str(url))


def _check_layout(root: Root, url: Url, web: Web) -> None:
    skill = load(root.candidate("", None), web.settings.limits)
    if way_out := next((link for link in skill.links if link.escapes), None):
        raise NotFollowed(f"{url} is refused: {way_out.target[:200]!r} in it leads out of it")
    if not skill.manifest:
        raise SourceError(f"{url} has no SKILL.md at its top")


def _file_by_file(name: str, raw: bytes, index: Url, web: Web) -> Package:
    """Version 0.1.0, which has no digests. A draft between the two gave each file one."""
    limits, folder = web.settings.limits, index.join(quote(name) + "/")
    files = decoded(raw, _Files, f"the entry {name}").files
    digests = {
        inner_path(f if isinstance(f, str) else f.path): "" if isinstance(f, str) else f.digest
        for f in files
    }
    if not any(map(is_manifest, digests)):
        raise SourceError(f"the entry {name} lists no SKILL.md")
    if len(digests) > limits.files or "" in digests:
        raise SourceError(f"the entry {name} lists an empty path, or over {limits.files:,} files")

    def fetch(cleanup: ExitStack) -> Fetched:
        budget, arrived = Budget(limits), []
        for path, digest in digests.items():
            url = folder.below(quote(path))
            data = web.get(url, budget.room).body
            budget.spend(len(data))
            if digest:
                check_sha256(data, digest, url)
            arrived.append(File(path, data))
        with reading(folder):
            return Fetched(gather(top(MemoryTree(arrived), name), web.settings))

    return Package(name, fetch, url=str(folder))

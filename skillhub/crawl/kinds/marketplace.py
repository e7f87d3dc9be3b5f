"""A marketplace of plugins: a .claude-plugin/marketplace.json that says where each one lies."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from skillhub.crawl.gather import inner_path, reading
from skillhub.crawl.kinds.archive import archive_package
from skillhub.crawl.kinds.folder import folder_package
from skillhub.crawl.kinds.npm import npm_package
from skillhub.crawl.kinds.repository import REPOSITORY, Place, github_remote, listed_remote
from skillhub.crawl.memo import Memo
from skillhub.crawl.model import Incomplete, Listing, NotFollowed, Package, SourceError, failing
from skillhub.crawl.net.clones import Clones
from skillhub.crawl.net.git_remote import COMMIT
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Url, parse_url
from skillhub.crawl.net.web import Web, decoded
from skillhub.crawl.overlay import Overlay
from skillhub.crawl.settings import Settings
from skillhub.skill.discover import Root
from skillhub.skill.limits import in_mib
from skillhub.skill.tree import DiskTree, Tree, join

INDEX = ".claude-plugin/marketplace.json"
# An entry can give its plugin these, which then count for the plugin's skills.
_ACTING = ("hooks", "mcpServers", "lspServers", "monitors", "experimental")
_ENTRY_FILE = "marketplace.json"

Amend = Callable[[Root], Root]


class _Metadata(msgspec.Struct, rename="camel"):
    plugin_root: str = ""


class _Index(msgspec.Struct):
    plugins: list[Any]
    metadata: _Metadata | None = None


class _Where(msgspec.Struct):
    source: str
    repo: str = ""
    url: str = ""
    path: str = ""
    ref: str | None = None
    sha: str | None = None
    sha256: str | None = None
    package: str = ""
    version: str | None = None
    registry: str | None = None


@dataclass(frozen=True, slots=True)
class _Marketplace:
    web: Web
    clones: Clones
    # The package in one of the marketplace's own folders.
    inside: Callable[[str, Amend], Package]

    def packages(self, data: bytes, place: object) -> Listing:
        index = decoded(data, _Index, place)
        base = index.metadata.plugin_root if index.metadata else ""
        groups: dict[str, list[dict[str, Any]]] = {}
        for number, entry in enumerate(index.plugins, 1):
            if isinstance(entry, dict) and isinstance(entry.get("name"), str):
                groups.setdefault(_key(entry, base), []).append(entry)
            else:
                yield Incomplete(f"plugin {number} of {place} has no name")
        for key, entries in groups.items():
            acting = [{name: e[name] for name in _ACTING if name in e} for e in entries]
            # At the top, the index is already one of the plugin's files.
            extra = json.dumps({"plugins": acting}, indent=2) if any(acting) and key != "./" else ""
            try:
                with reading(f"the plugin {key[:200]}"):
                    package = self._package(key, entries[0].get("source"), _adding(extra))
            except SourceError as error:
                package = Package(key, failing(error))
            if extra and package.revision:
                stamp = hashlib.sha256(extra.encode()).hexdigest()[:16]
                package = replace(package, revision=f"{package.revision} {stamp}")
            yield replace(package, key=key[:300])
            if len(entries) > 1 and not isinstance(entries[0].get("source"), str):
                yield Incomplete(f"{place} lists {key[:200]} twice, and the first counts")

    def _package(self, key: str, source: object, amend: Amend) -> Package:
        if isinstance(source, str):
            return self.inside(inner_path(key), amend)
        where, web = msgspec.convert(source, _Where), self.web
        if where.source in ("github", "url", "git-subdir"):
            return self._repository(where, amend)
        if where.source == "archive":
            return archive_package(parse_url(where.url), web, (where.sha256 or "").lower(), amend)
        if where.source == "npm":
            return npm_package(where.package, where.version or "", where.registry or "", web, amend)
        why = "a crawl runs no command" if where.source == "command" else "its kind is unknown"
        raise NotFollowed(f"the {where.source[:50]} source of {key[:200]} is not followed: {why}")

    def _repository(self, where: _Where, amend: Amend) -> Package:
        sha = (where.sha or "").lower()
        if sha and not COMMIT.fullmatch(sha):
            raise SourceError(f"the pin {sha[:80]!r} is not a full commit hash")
        address = where.repo if where.source == "github" else where.url
        if where.source == "github" or REPOSITORY.fullmatch(address):
            remote = github_remote(address, self.web.settings)
        else:
            remote = listed_remote(address, self.web.guard, self.web.credential)
        place = Place(remote, sha or where.ref or "", inner_path(where.path))
        return place.package(remote.commit_of(place.ref), amend, self.clones)


def _key(entry: dict[str, Any], base: str) -> str:
    """Several entries may pick skills from one folder, which is read once."""
    path = entry.get("source")
    if not isinstance(path, str):
        return str(entry["name"]).lstrip("./")
    if base and "/" not in path and path != ".":
        path = f"{base}/{path}"
    try:
        return "./" + inner_path(path)
    except NotFollowed:
        return path


def _adding(entries: str) -> Amend:
    def amend(root: Root) -> Root:
        taken, name = {entry.name for entry in root.tree.children("")}, _ENTRY_FILE
        while name in taken:  # None of the plugin's own files may be hidden.
            name = f"_{name}"
        return replace(root, tree=Overlay(root.tree, name, entries.encode()), is_bundle=True)

    return amend if entries else lambda root: root


def _read_index(tree: Tree, path: str, place: object, settings: Settings) -> bytes:
    if not tree.has_file(path):
        raise SourceError(f"{place} is no marketplace: it has no {path}")
    with tree.open(path) as stream:
        data = stream.read(settings.index_bytes + 1)
    if len(data) > settings.index_bytes:
        raise SourceError(f"the index of {place} is over {in_mib(settings.index_bytes)}")
    return data


def in_folder(path: Path, settings: Settings, cleanup: ExitStack) -> Listing:
    """`path` is the marketplace's folder, or its index."""
    index = path / INDEX if path.is_dir() else path
    folder = index.parent.parent if index.parent.name == ".claude-plugin" else index.parent

    def within(inner: str) -> Path:
        if not (real := (folder / inner).resolve()).is_relative_to(folder):
            raise NotFollowed(f"{inner!r} is not followed: a link leads out of {folder}")
        return real

    def inside(inner: str, amend: Amend) -> Package:
        package = folder_package(within(inner), settings, amend)
        return replace(package, publisher=f"{folder.name}@local")

    name = within(str(index.relative_to(folder))).relative_to(folder).as_posix()
    data = _read_index(DiskTree(folder), name, folder, settings)
    return _Marketplace(Web(Guard(settings)), Clones(cleanup), inside).packages(data, index)


def in_repository(place: Place, cleanup: ExitStack) -> Listing:
    remote, clones = place.remote, Clones(cleanup)
    settings, commit = remote.guard.settings, remote.commit_of(place.ref)
    if (data := Memo(settings, f"marketplace:{place}", commit).recall()) is None:
        commit, tree = clones.fetch(remote, place.ref, cleanup, commit)
        data = _read_index(tree, join(place.folder, INDEX), place, settings)
        Memo(settings, f"marketplace:{place}", commit).keep(data)

    def inside(inner: str, amend: Amend) -> Package:
        return replace(place, folder=join(place.folder, inner)).package(commit, amend, clones)

    # GitHub's token is for its repositories, and not for any URL there that an entry may name.
    return _Marketplace(Web(remote.guard), clones, inside).packages(data, place)


def at_url(url: Url, web: Web, cleanup: ExitStack) -> Listing:
    def inside(inner: str, amend: Amend) -> Package:
        raise NotFollowed(
            f"./{inner} is not followed: {url} comes without its folders, so crawl its repository"
        )

    return _Marketplace(web, Clones(cleanup), inside).packages(web.index(url).body, url)


def is_index_url(text: str) -> bool:
    return bool(re.match(r"(?i)https?://[^?#]*\.json(?:$|[?#])", text))

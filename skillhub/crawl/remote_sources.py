"""The sources that are named by a URL or by a prefix, such as `github:`."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from skillhub.crawl.kinds import marketplace
from skillhub.crawl.kinds.archive import url_source
from skillhub.crawl.kinds.clawhub import clawhub_listing
from skillhub.crawl.kinds.github import github_listing
from skillhub.crawl.kinds.repository import (
    OWNER,
    REPOSITORY,
    Place,
    github_remote,
    repository_source,
    typed_place,
)
from skillhub.crawl.kinds.well_known import well_known_source
from skillhub.crawl.model import Listing, Source, SourceError
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Url, credential_in, parse_url, shown
from skillhub.crawl.net.web import Web
from skillhub.crawl.settings import CLAWHUB, GITHUB, Settings
from skillhub.skill.discover import ARCHIVE_NAME
from skillhub.skill.git import is_git_url

_AT_SERVER = re.compile(r"(?s)(?:(.*)\s)?at\s+(https?://\S+)")


def from_url(text: str, settings: Settings) -> Source:
    """What kind of source a URL is shows in its path. The rest are git repositories."""
    if not re.match(r"(?i)https?://", text):
        if not is_git_url(text):
            raise SourceError(f"{shown(text)} is no source: its scheme is not known")
        return repository_source(typed_place(text, settings))
    url = parse_url(text)
    path = url.path.strip("/")
    for site in (settings.github_url, GITHUB):
        listed = re.fullmatch(rf"(topics/|orgs/)?({OWNER})", path)
        if listed and url.origin == parse_url(site).origin:
            kind = "github-topic" if listed[1] == "topics/" else "github"
            return prefixed(kind, f"{listed[2]} at {site}", settings)
    for site in (settings.clawhub_url, CLAWHUB):
        is_page = re.fullmatch(r"(?:[\w.-]+/skills/[\w-]+)?", path)
        if is_page and url.origin == parse_url(site).origin:
            return prefixed("clawhub", f"{path.replace('/skills/', '/')} at {site}", settings)
    if ARCHIVE_NAME.search(path):
        return url_source(*_typed(text, settings))
    if path.endswith("marketplace.json"):
        return prefixed("marketplace", text, settings)
    if not path or ".well-known" in path.split("/"):
        return well_known_source(*_typed(text, settings))
    return repository_source(typed_place(text, settings))


def prefixed(kind: str, what: str, settings: Settings) -> Source:
    if kind == "clawhub":
        what, site = _on_server(f"at {what}" if re.match("https?://", what) else what)
        site, what = _base(site or settings.clawhub_url), what.removeprefix("@").lower()
        name = f"clawhub:{what}" + ("" if site == CLAWHUB else f" at {site}")
        return Source(name, kind, lambda cleanup: clawhub_listing(what, site, settings, cleanup))
    if not what:
        raise SourceError(f"nothing follows `{kind}:`")
    if kind.startswith("github"):
        return _github(kind, what, settings)
    if kind == "marketplace":
        return _marketplace(what, settings)
    text = what if "://" in what else f"https://{what}"
    return (url_source if kind == "archive" else well_known_source)(*_typed(text, settings))


def marketplace_in(path: Path, settings: Settings) -> Source:
    if path.as_posix().endswith(f"/{marketplace.INDEX}"):
        path = path.parent.parent
    return _named(path, lambda cleanup: marketplace.in_folder(path, settings, cleanup))


def _github(kind: str, what: str, settings: Settings) -> Source:
    what, site = _on_server(what)
    site = _base(site or settings.github_url)
    if kind == "github" and "/" in what.strip("/"):
        return repository_source(_on_github(what, site, settings))
    what = what.strip("/").lower() if kind == "github" else " ".join(what.split())
    name = f"{kind}:{what}" + ("" if site == GITHUB else f" at {site}")
    return Source(name, kind, lambda cleanup: github_listing(kind, what, site, settings))


def _marketplace(what: str, settings: Settings) -> Source:
    page = re.fullmatch(rf"(.*/blob/.*)/{re.escape(marketplace.INDEX)}", what)
    if marketplace.is_index_url(what) and not page:
        url, web = _typed(what, settings)
        return _named(url, lambda cleanup: marketplace.at_url(url, web, cleanup))
    if is_git_url(what):
        place = typed_place(page[1] if page else what, settings)
    elif REPOSITORY.fullmatch(what.partition("#")[0]):
        place = _on_github(what, settings.github_url, settings)
    else:
        raise SourceError(f"{shown(what)} does not exist, and is neither a URL nor OWNER/REPO")
    return _named(place, lambda cleanup: marketplace.in_repository(place, cleanup))


def _named(place: object, packages: Callable[[ExitStack], Listing]) -> Source:
    return Source(f"marketplace:{place}", "marketplace", packages)


def _on_github(what: str, site: str, settings: Settings) -> Place:
    name, _, fragment = what.partition("#")
    return Place.at(github_remote(name, settings, parse_url(site)), fragment)


def _on_server(what: str) -> tuple[str, str]:
    parts = _AT_SERVER.fullmatch(what.strip())
    return ((parts[1] or "").strip(), parts[2]) if parts else (what, "")


def _base(site: str) -> str:
    return str(parse_url(site)).rstrip("/")


def _typed(text: str, settings: Settings) -> tuple[Url, Web]:
    url = parse_url(text)
    return url, Web(Guard(settings, (url,)), credential_in(text))

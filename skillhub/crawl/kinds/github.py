"""The repositories of a GitHub owner, of a topic, or of a code search."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import TypeVar
from urllib.parse import urlencode

import msgspec

from skillhub.crawl.kinds.repository import OWNER, Place, github_remote, github_token
from skillhub.crawl.model import (
    Fetched,
    Incomplete,
    Listing,
    NotFollowed,
    Package,
    SourceError,
    Withdrawn,
    failing,
)
from skillhub.crawl.net.git_remote import NoSuchRef
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Url, bearer, parse_url
from skillhub.crawl.net.web import Count, Refused, Web, decoded
from skillhub.crawl.settings import Settings

_HEADERS = {"Accept": "application/vnd.github+json"}
_NEXT = re.compile(r'<([^<>]*)>\s*;\s*rel="?next"?')
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")
_PAGE_SIZE, _MOST_RESULTS = 100, 1000

Page = TypeVar("Page")


class _Account(msgspec.Struct):
    type: str = "User"


class _Repository(msgspec.Struct):
    full_name: str
    default_branch: str | None = None
    pushed_at: str | None = None
    created_at: str | None = None
    stargazers_count: Count | None = None
    disabled: bool = False


class _Hit(msgspec.Struct):
    repository: _Repository
    path: str = ""


class _Results(msgspec.Struct):
    total_count: int
    items: list[msgspec.Raw]
    incomplete_results: bool = False


def api_of(site: Url) -> Url:
    if site.host == "github.com" or site.host.endswith(".ghe.com"):
        return replace(site, host=f"api.{site.host}")
    return site.below("api/v3")


class GitHub:
    def __init__(self, site: Url, settings: Settings) -> None:
        self._site, self._api, self._settings = site, api_of(site), settings
        token = bearer(self._api, github_token(site, settings))
        self._web = Web(Guard(settings, (self._api,)), token)

    def owner(self, name: str) -> Listing:
        if not re.fullmatch(OWNER, name, re.ASCII):
            raise SourceError(f"{name!r} is not the name of a GitHub user or organization")
        # Only an organization's own listing has its private repositories.
        is_organization = self._one(f"users/{name}", _Account).type == "Organization"
        path = f"{'orgs' if is_organization else 'users'}/{name}/repos"
        # By age, so that a push between two pages moves nothing.
        pages = self._pages(path, list[_Repository], sort="created", direction="asc")
        found: dict[str, _Repository] = {}
        try:
            for page in pages:
                found |= {repository.full_name: repository for repository in page}
        except SourceError:
            yield from map(self._package, found.values())
            raise
        yield from map(self._package, found.values())

    def topic(self, topic: str) -> Listing:
        seen = set()
        for item in self._search("repositories", f"topic:{topic}", _Repository):
            if isinstance(item, Incomplete):
                yield item
            elif item.full_name not in seen:
                seen.add(item.full_name)
                yield self._package(item)

    def code(self, query: str) -> Listing:
        if not re.search(r"(?:^|\s)(?:filename|path):", query):
            query += " filename:SKILL.md"
        seen = set()
        for item in self._search("code", query, _Hit):
            if isinstance(item, Incomplete):
                yield item
            elif item.repository.full_name not in seen:
                seen.add(item.repository.full_name)
                yield self._described(item.repository)

    def _described(self, brief: _Repository) -> Package:
        """A code search tells neither a repository's stars nor its last push."""
        package = self._package(brief)
        try:
            github_remote(brief.full_name, self._settings, self._site)
            whole = self._one(f"repos/{brief.full_name}", _Repository)
        except SourceError as error:
            is_gone = isinstance(error, Refused) and error.reply.status in (404, 451)
            return replace(package, fetch=failing(Withdrawn(str(error)) if is_gone else error))
        return self._package(whole)

    def _search(self, what: str, query: str, shape: type[Page]) -> Iterator[Page | Incomplete]:
        # Every page comes first: results shift while their repositories are being fetched.
        found: dict[str, Page] = {}
        total, timed_out, failure = 0, False, None
        try:
            for number, page in enumerate(self._pages(f"search/{what}", _Results, q=query), 1):
                items = (decoded(bytes(item), shape, self._api) for item in page.items)
                found |= {_identity(item): item for item in items}
                total, timed_out = page.total_count, timed_out or page.incomplete_results
                if number * _PAGE_SIZE >= _MOST_RESULTS:
                    break
        except SourceError as error:
            failure = error
        yield from found.values()
        if failure:
            raise failure
        if timed_out:
            yield Incomplete("GitHub's search timed out, and may have left results out")
        elif total > len(found):
            yield Incomplete(
                f"GitHub gave {len(found):,} of {total:,} results, and never gives over"
                f" {_MOST_RESULTS:,}: split the search with qualifiers"
            )

    def _pages(self, path: str, shape: type[Page], **query: str) -> Iterator[Page]:
        url = self._api.below(f"{path}?{urlencode({**query, 'per_page': _PAGE_SIZE})}")
        seen: set[Url] = set()
        while url not in seen and len(seen) < self._settings.pages:
            seen.add(url)
            body, links = self._get(url)
            yield decoded(body, shape, url)
            if not (following := _NEXT.search(links)):
                return
            url = url.join(following[1])
            if url.origin != self._api.origin:
                raise NotFollowed(f"the next page, {url}, is not followed: it is on another host")
        raise SourceError(f"the pages of {self._api.below(path)} do not end")

    def _one(self, path: str, shape: type[Page]) -> Page:
        url = self._api.below(path)
        return decoded(self._get(url)[0], shape, url)

    def _get(self, url: Url) -> tuple[bytes, str]:
        try:
            reply = self._web.index(url, _HEADERS)
        except Refused as refusal:
            if refusal.reply.status != 401:
                raise
            variable = "GITHUB_TOKEN" if self._site.host == "github.com" else "GH_ENTERPRISE_TOKEN"
            raise SourceError(f"{refusal}. Set {variable} to a valid token") from None
        return reply.body, reply.headers.get("link", "")

    def _package(self, repository: _Repository) -> Package:
        try:
            place = Place(github_remote(repository.full_name, self._settings, self._site))
        except NotFollowed as error:
            return Package(repository.full_name[:200], failing(error))
        pushed, created = (
            date if date and _DATE.fullmatch(date) else ""
            for date in (repository.pushed_at, repository.created_at)
        )
        plain, is_marked = place.package(""), pushed and not repository.disabled

        def fetch(cleanup: ExitStack) -> Fetched:
            if repository.disabled:
                raise Withdrawn(f"GitHub has disabled {place}")
            try:
                return plain.fetch(cleanup)
            except NoSuchRef:
                return Fetched(())

        return replace(
            plain,
            fetch=fetch,
            revision=f"{pushed} {repository.default_branch}" if is_marked else "",
            stars=repository.stargazers_count,
            created_at=created,
            updated_at=pushed,
        )


def _identity(item: object) -> str:
    if isinstance(item, _Hit):
        return f"{item.repository.full_name}/{item.path}"
    return item.full_name if isinstance(item, _Repository) else ""


def github_listing(kind: str, what: str, site: str, settings: Settings) -> Listing:
    github = GitHub(parse_url(site), settings)
    ways = {"github": github.owner, "github-topic": github.topic, "github-search": github.code}
    return ways[kind](what)

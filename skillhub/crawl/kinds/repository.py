"""A git repository, or one folder of it, at a branch, a tag or a commit."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from urllib.parse import unquote

from skillhub.crawl.gather import Licenses, gather, inner_path, reading, top
from skillhub.crawl.model import Fetched, Listing, NotFollowed, Package, Source, SourceError
from skillhub.crawl.net.clones import Clones
from skillhub.crawl.net.git_remote import Remote
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Credential, Url, basic, credential_in, parse_url, shown
from skillhub.crawl.settings import Settings
from skillhub.skill.discover import Root
from skillhub.skill.git import split_url
from skillhub.skill.tree import Kind

OWNER = r"[A-Za-z0-9][\w-]{0,99}"
REPOSITORY = re.compile(
    rf"({OWNER})/((?!\.\.?(?:\.git)?/?$)[\w.-]{{1,100}}?)(?:\.git)?/?", re.ASCII
)
_PLACE = re.compile(r"(?:\w+://)?(?:[^/@]*@)?([^/:]*)(?::\d+(?=/))?[:/]+(.*)")


@dataclass(frozen=True, slots=True)
class Place:
    remote: Remote
    ref: str = ""
    folder: str = ""

    @classmethod
    def at(cls, remote: Remote, fragment: str, folder: str = "") -> Place:
        """`fragment` is REF, REF:FOLDER or :FOLDER."""
        ref, _, inner = fragment.partition(":")
        return cls(remote, ref, inner_path(inner or folder))

    def __str__(self) -> str:
        """As the user could type it."""
        fragment = self.ref + (f":{self.folder}" if self.folder else "")
        return f"{self.remote}#{fragment}" if fragment else str(self.remote)

    @property
    def name(self) -> str:
        path = str(self.remote).rstrip("/").removesuffix(".git").rstrip("/")
        return posixpath.basename(self.folder) or unquote(re.split(r"[/:]", path)[-1])

    @property
    def publisher(self) -> str:
        parts = _PLACE.fullmatch(str(self.remote))
        if not parts or str(self.remote).startswith("file:"):
            return f"{replace(self, folder='').name}@local"
        owner, _, rest = parts[2].lower().partition("/")
        host = parts[1].lower()
        return host if not rest else owner if host == "github.com" else f"{owner}@{host}"

    def package(
        self,
        revision: str,
        amend: Callable[[Root], Root] = lambda root: root,
        clones: Clones | None = None,
    ) -> Package:
        def fetch(cleanup: ExitStack) -> Fetched:
            with reading(self):
                get = clones.fetch if clones else Remote.fetch
                commit, tree = get(self.remote, self.ref, cleanup, revision)
                entry = tree.entry(self.folder)
                if entry is None or entry.kind is not Kind.FOLDER:
                    raise SourceError(f"{self.remote} has no folder {self.folder}")
                root = amend(top(tree.narrowed(self.folder), self.name))
                licenses = Licenses(tree, self.folder)
                return Fetched(gather(root, self.remote.guard.settings, licenses), commit)

        return Package(str(self), fetch, revision, self.publisher, str(self))


def repository_source(place: Place) -> Source:
    def packages(cleanup: ExitStack) -> Listing:
        yield place.package(place.remote.commit_of(place.ref))

    return Source(str(place), "git", packages)


def typed_place(text: str, settings: Settings) -> Place:
    address, ref, folder = split_url(text)
    if not re.match(r"(?i)https?://", address):
        remote = Remote(shown(address).rstrip("/"), Guard(settings))
    else:
        url, credential = parse_url(address), credential_in(address)
        own = Remote(_bare(url), Guard(settings, (url,)), credential)
        remote = own if credential else _on_github(url, settings) or own
    return Place.at(remote, ref, folder)


def listed_remote(text: str, guard: Guard, credential: Credential | None) -> Remote:
    """For a URL from an index. Only GitHub's are taken in their ssh form, and fetched by https."""
    github = parse_url(guard.settings.github_url)
    if over_ssh := re.fullmatch(rf"(?:ssh://)?git@{re.escape(github.host)}[:/](.+)", text):
        return github_remote(over_ssh[1], guard.settings)
    url = parse_url(text)
    return _on_github(url, guard.settings) or Remote(_bare(url), guard, credential)


def github_remote(name: str, settings: Settings, site: Url | None = None) -> Remote:
    if not (parts := REPOSITORY.fullmatch(name)):
        raise NotFollowed(f"{shown(name)[:100]!r} is not a repository's OWNER/NAME")
    site = site or parse_url(settings.github_url)
    token = github_token(site, settings)
    credential = basic(site, "x-access-token", token) if token else None
    return Remote(site.below(f"{parts[1]}/{parts[2]}"), Guard(settings, (site,)), credential)


def github_token(site: Url, settings: Settings) -> str:
    """The variables of GitHub's own command line, each for its own server alone."""
    variables, names = settings.environment, []
    is_configured = site.origin == parse_url(settings.github_url).origin
    is_public = site.origin == ("https", "github.com", 443)
    if is_configured and not is_public:
        names = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
    # In a workflow on another server, these hold that server's token.
    issuer = variables.get("GITHUB_SERVER_URL") or "https://github.com"
    if site.origin == parse_url(issuer).origin:
        names += ["GH_TOKEN", "GITHUB_TOKEN"]
    return next(filter(None, (variables.get(name, "").strip() for name in names)), "")


def _on_github(url: Url, settings: Settings) -> Remote | None:
    for site in map(parse_url, (settings.github_url, "https://github.com")):
        name = url.target.removeprefix(site.path.rstrip("/") + "/")
        if url.origin == site.origin and REPOSITORY.fullmatch(name):
            return github_remote(name, settings, site)
    return None


def _bare(url: Url) -> Url:
    return replace(url, target=url.path.rstrip("/"))

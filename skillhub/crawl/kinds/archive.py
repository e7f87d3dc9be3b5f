"""An archive, on this machine or at a URL."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from skillhub.crawl.gather import archive_root, gather, reading
from skillhub.crawl.kinds.folder import stamp
from skillhub.crawl.model import Fetched, Listing, Package, Source, SourceError
from skillhub.crawl.net.urls import Url
from skillhub.crawl.settings import Settings
from skillhub.skill.discover import ARCHIVE_NAME, Root

if TYPE_CHECKING:
    from skillhub.crawl.net.web import Web


def file_source(path: Path, settings: Settings) -> Source:
    def fetch(cleanup: ExitStack) -> Fetched:
        with reading(path), path.open("rb") as stream:
            data = stream.read(settings.limits.skill_bytes + 1)
            return Fetched(gather(archive_root(path.name, data, settings, path), settings))

    def packages(cleanup: ExitStack) -> Listing:
        publisher = f"{ARCHIVE_NAME.sub('', path.name)}@local"
        yield Package(str(path), fetch, stamp(path), publisher, path.as_uri())

    return Source(str(path), "archive", packages)


def url_source(url: Url, web: Web) -> Source:
    def packages(cleanup: ExitStack) -> Listing:
        yield archive_package(url, web)

    name = str(url) if ARCHIVE_NAME.search(url.path) else f"archive:{url}"
    return Source(name, "archive", packages)


def archive_package(
    url: Url, web: Web, sha256: str = "", amend: Callable[[Root], Root] = lambda root: root
) -> Package:
    def fetch(cleanup: ExitStack) -> Fetched:
        data = web.get(url, web.settings.limits.skill_bytes).body
        if sha256:
            check_sha256(data, sha256, url)
        with reading(url):
            root = archive_root(unquote(posixpath.basename(url.path)), data, web.settings, url)
            return Fetched(gather(amend(root), web.settings))

    return Package(str(url), fetch, sha256 or validator(url, web), url.authority, str(url))


def check_sha256(data: bytes, expected: str, place: object) -> None:
    actual = hashlib.sha256(data).hexdigest()
    if actual != expected.lower().removeprefix("sha256:"):
        raise SourceError(f"{place} has the SHA-256 {actual}, and its index says {expected[:80]}")


def validator(url: Url, web: Web) -> str:
    """What the server says of a file's version, if anything."""
    from skillhub.crawl.net.web import Refused

    with suppress(Refused):  # Many servers refuse HEAD, and the download will tell more.
        headers = web.get(url, 0, method="HEAD").headers
        if "etag" in headers:
            return headers["etag"][:200]
        if "last-modified" in headers:
            return f"{headers['last-modified']} {headers.get('content-length', '')}"[:200]
    return ""

"""Where the services are, and how much a crawl may take."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skillhub.skill.limits import MIB, Limits

GITHUB, CLAWHUB = "https://github.com", "https://clawhub.ai"


def _addresses(host: str, port: int) -> list[str]:
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


@dataclass(frozen=True)
class Settings:
    limits: Limits = Limits()  # noqa: RUF009
    # Files of the crawl's own, such as the catalog, that a crawled folder may hold. Those whose
    # names add a suffix after a hyphen or a dot, as SQLite's journals do, are left out too.
    own_files: tuple[Path, ...] = ()
    # A folder for what spares a later crawl a download.
    cache: Path | None = None
    # Told of each wait for a service.
    notify: Callable[[str], None] = lambda message: None
    # Holds the services' addresses, their tokens and the proxies.
    environment: Mapping[str, str] = field(default_factory=lambda: dict(os.environ), repr=False)

    index_bytes: int = 32 * MIB
    repository_bytes: int = 1024 * MIB
    # The files and folders of one package that is not the user's own folder.
    entries: int = 1_000_000
    pages: int = 10_000
    # For one download or one git command, and for a server that says nothing.
    seconds: float = 600
    silent_seconds: float = 30
    # GitHub's allowance comes back each hour.
    longest_wait: float = 3700

    resolve: Callable[[str, int], Sequence[str]] = _addresses
    sleep: Callable[[float], None] = time.sleep

    @property
    def github_url(self) -> str:
        return self._url("SKILLHUB_GITHUB_URL", GITHUB)

    @property
    def clawhub_url(self) -> str:
        return self._url("SKILLHUB_CLAWHUB_URL", CLAWHUB)

    @property
    def npm_url(self) -> str:
        """Empty leaves the choice to npm's own configuration."""
        return self._url("SKILLHUB_NPM_URL", "")

    def _url(self, variable: str, default: str) -> str:
        return (self.environment.get(variable) or default).strip().rstrip("/")

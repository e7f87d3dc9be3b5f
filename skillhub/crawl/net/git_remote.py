"""Fetch one commit's objects. Nothing is checked out, so no hook, filter or submodule applies."""

from __future__ import annotations

import re
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from skillhub.crawl.model import NotFollowed, SourceError
from skillhub.crawl.net.git_process import GitFailed, git_version, run_git
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Credential, Url, shown
from skillhub.skill.git_tree import GitTree, Objects
from skillhub.skill.repository import Repository

COMMIT = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
# Neither an option nor a refspec.
_REF = re.compile(r"(?!.*(?:\.\.|@\{))\w[^\x00-\x20\x7f~^:?*\[\\\ud800-\udfff]{0,250}")
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "fetch.recurseSubmodules=no",
    # One pack, whose size can be watched.
    "fetch.unpackLimit=1",
    "fetch.uriProtocols=",
    "gc.auto=0",
    "maintenance.auto=false",
    "http.followRedirects=false",
)
_VARIABLES = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    # A local partial clone would fetch what it lacks, through programs that it names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOC_LIMIT": "1g",
    "LC_ALL": "C",
}
# Other GIT_ variables point at another repository, or trace the token into a log.
_USERS_OWN = re.compile(r"(?!GIT_)|GIT_(?:SSH|SSL_|ASKPASS|EXEC_PATH|CONFIG_(?:GLOBAL|(?:NO)?SYS))")
_FOR_STRANGERS = re.compile(r"(?:PATH|TMPDIR|GIT_EXEC_PATH|GIT_SSL_CA\w+|SSL_CERT_\w+)$")
_ADVERTISEMENT = "info/refs?service=git-upload-pack"
_PINS_ADDRESSES = (2, 37)
_BUSY = re.compile(r"returned error: (?:429|50[0234])")
_MOST_RETRIES = 4


class NoSuchRef(SourceError):
    """The repository answered, and is empty or lacks the branch or tag."""


@dataclass(frozen=True, slots=True)
class Remote:
    # Text only for what the user typed: an ssh, git or file URL.
    url: Url | str
    guard: Guard
    credential: Credential | None = None

    def __str__(self) -> str:
        return shown(str(self.url))

    def commit_of(self, ref: str) -> str:
        if COMMIT.fullmatch(ref):
            return ref
        ref = _checked(ref)
        with tempfile.TemporaryDirectory(prefix="skillhub-") as folder:
            listing = self._ask(Path(folder), ["ls-remote"], [ref, ref + "^{}"])
        commits = {line[2]: line[1] for line in re.finditer(r"(?m)^(\w+)\t(.+)$", listing)}
        for name in (ref, f"refs/{ref}", f"refs/tags/{ref}", f"refs/heads/{ref}"):
            if name in commits:
                return commits.get(name + "^{}", commits[name])
        raise self._lacks(ref)

    def fetch(self, ref: str, cleanup: ExitStack, expected: str = "") -> tuple[str, GitTree]:
        """The commit and its files. `expected` only tells which hash the repository uses."""
        ref = _checked(ref)
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="skillhub-")))
        hashing = ["--object-format=sha256"] if len(expected) == 64 else []
        start = ["init", "--quiet", "--template=", *hashing]
        run_git(start, folder, self._isolated(folder), self.guard.settings)
        self._ask(folder, ["fetch", "--quiet", "--depth=1", "--no-tags"], [ref])
        repository = Repository(folder)
        commit = repository.commit("FETCH_HEAD")
        if not commit or (COMMIT.fullmatch(ref) and commit != ref):
            raise SourceError(f"{ref} in {self} is not that commit")
        tree = repository.ask("rev-parse", commit + "^{tree}")
        objects = Objects(repository)
        cleanup.callback(objects.close)
        return commit, GitTree(objects, tree)

    def _ask(self, folder: Path, command: list[str], refs: list[str], moved: bool = False) -> str:
        options, environment = self._setup(folder)
        settings = [word for setting in (*_SETTINGS, *options) for word in ("-c", setting)]
        address = self.url if isinstance(self.url, str) else self.url.whole
        arguments = [*settings, *command, "--", address, *refs]
        for attempt in range(_MOST_RETRIES + 1):
            try:
                return run_git(arguments, folder, environment, self.guard.settings)
            except GitFailed as error:
                problem = shown(
                    self.credential.scrub(str(error)) if self.credential else str(error)
                )
            if isinstance(self.url, str) or attempt == _MOST_RETRIES or not _BUSY.search(problem):
                break
            self._wait(attempt)
        if re.search(r"returned error: 30[12378]", problem) and not moved:
            return self._new_place()._ask(folder, command, refs, moved=True)
        if "couldn't find remote ref" in problem or "not our ref" in problem:
            raise self._lacks(refs[0])
        if "could not read Username" in problem:
            problem = "there is no such repository, or it needs other credentials"
        raise SourceError(f"cannot fetch {self}: {problem[:300]}")

    def _lacks(self, ref: str) -> NoSuchRef:
        if ref == "HEAD":
            return NoSuchRef(f"{self} is empty, or has no default branch")
        return NoSuchRef(f"{self} has no {ref}: name a branch, a tag or a full commit hash")

    def _advertised_at(self) -> Url:
        """Git's first request, made by the client that checks redirects and waits out limits."""
        from skillhub.crawl.net.web import Web

        assert isinstance(self.url, Url)
        web, brief = Web(self.guard, self.credential), {"Git-Protocol": "version=2"}
        return web.get(self.url.below(_ADVERTISEMENT), web.settings.index_bytes, brief).url

    def _wait(self, attempt: int) -> None:
        """Git does not pass on how long a server asked it to wait."""
        from skillhub.crawl.net.web import Refused

        self.guard.settings.sleep(float(1 << attempt))
        with suppress(Refused):  # Git may have credentials of its own.
            self._advertised_at()

    def _new_place(self) -> Remote:
        """Git would follow a redirect to any address, so it is followed for it."""
        from skillhub.crawl.net.web import Refused

        try:
            place = self._advertised_at()
        except Refused as refusal:
            raise SourceError(f"{self} has moved, and {refusal}") from None
        return Remote(replace(place, target=place.path.removesuffix("/info/refs")), self.guard)

    def _setup(self, folder: Path) -> tuple[list[str], dict[str, str]]:
        url, own = self.url, self.guard.settings.environment
        options = []
        if isinstance(url, str) or self.guard.is_named(url):
            environment = {name: value for name, value in own.items() if _USERS_OWN.match(name)}
            environment |= _basics(folder, "https:http:ssh:git:file")
        else:
            options = [f"http.curloptResolve={pin}" for pin in self._pins(url)]
            environment = self._isolated(folder) | _basics(folder, url.scheme)
        if isinstance(url, Url):
            # For this very URL, so that it outranks the user's own. Arguments are public.
            private = {f"http.{url.whole}.followRedirects": "false"}
            if self.credential and self.credential.origin == url.origin:
                private[f"http.{url.whole}.extraHeader"] = (
                    f"Authorization: {self.credential.header}"
                )
            environment["GIT_CONFIG_COUNT"] = str(len(private))
            for index, (key, value) in enumerate(private.items()):
                environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return options, environment

    def _pins(self, url: Url) -> list[str]:
        advice = "name it as a source of its own"
        if self.guard.proxy(url):
            raise NotFollowed(f"{url} is not followed: a proxy would choose its address; {advice}")
        addresses = self.guard.addresses(url)
        if addresses == [url.host]:
            return []
        if git_version() < _PINS_ADDRESSES:
            raise NotFollowed(f"{url} is not followed: install git 2.37 or newer, or {advice}")
        return [
            f"{url.host}:{url.port}:" + ",".join(f"[{a}]" if ":" in a else a for a in addresses)
        ]

    def _isolated(self, folder: Path) -> dict[str, str]:
        """With none of the user's credential helpers, headers, URL rewrites or .netrc."""
        own = self.guard.settings.environment
        kept = {name: value for name, value in own.items() if _FOR_STRANGERS.match(name)}
        return kept | {"HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}


def _basics(folder: Path, protocols: str) -> dict[str, str]:
    ceiling = str(folder.resolve().parent)
    return {**_VARIABLES, "GIT_ALLOW_PROTOCOL": protocols, "GIT_CEILING_DIRECTORIES": ceiling}


def _checked(ref: str) -> str:
    if ref and not _REF.fullmatch(ref):
        raise NotFollowed(f"{ref[:100]!r} is not a branch, a tag or a commit")
    return ref or "HEAD"

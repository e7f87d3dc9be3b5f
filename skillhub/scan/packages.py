"""Packages that a command installs, and names that imitate popular ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from skillhub.resources import data_file
from skillhub.scan.facts import HOLE

_NPM = ("npm", ("install", "i", "add", "dlx"))
_SYSTEM = ("system", ("install", "add"))
# program -> ecosystem, and the subcommands that install. With none, it runs one package.
_MANAGERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "pip": ("pypi", ("install",)),
    "pipx": ("pypi", ("install",)),
    "uv": ("pypi", ("install", "add")),
    "poetry": ("pypi", ("add",)),
    "uvx": ("pypi", ()),
    "npx": ("npm", ()),
    "bunx": ("npm", ()),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _NPM),
    **dict.fromkeys(("apt", "apt-get", "dnf", "yum", "apk"), _SYSTEM),
    "brew": ("brew", ("install",)),
    "cargo": ("cargo", ("install", "add")),
    "gem": ("gem", ("install",)),
    "go": ("go", ("install", "get")),
    "conda": ("conda", ("install",)),
}
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "--registry")
_VALUED_OPTIONS = (
    *_INDEX_OPTIONS,
    "-r",
    "-c",
    "-t",
    "-f",
    "--target",
    "--python",
    "--prefix",
    "--requirement",
    "--find-links",
    "--filter",
)
_NAME = re.compile(r"(?:@[\w.-]+/)?[A-Za-z0-9][\w./-]*")
_SHORTEST_IMITATED = 5


def installed_by(program: str, words: list[str]) -> Iterator[str]:
    """Each as `ecosystem:name`, where the name may be a URL. `index:URL` is a package index."""
    if program not in _MANAGERS:
        return
    ecosystem, verbs = _MANAGERS[program]
    if "config" in words[:1] and len(words) > 3 and words[-2].endswith(("registry", "index-url")):
        yield f"index:{words[-1]}"
    start = next((n + 1 for n, word in enumerate(words[:4]) if word in verbs), None) if verbs else 0
    if start is None:
        return
    for previous, word in zip(["", *words][start:], words[start:], strict=False):
        option, _, attached = word.partition("=")
        if previous in _INDEX_OPTIONS or (option in _INDEX_OPTIONS and attached):
            yield f"index:{word if previous in _INDEX_OPTIONS else attached}"
        elif previous in _VALUED_OPTIONS or word.startswith("-"):
            continue
        elif "://" in word:
            yield f"{ecosystem}:{word}"
        elif (name := _NAME.match(word)) and HOLE not in word:
            yield f"{ecosystem}:{name[0]}"
            if not verbs or "dlx" in words:
                return


@cache
def _popular(ecosystem: str) -> frozenset[str]:
    return frozenset(data_file("scanners/packages.yaml").get(ecosystem, "").split())


@lru_cache(maxsize=1 << 12)
def imitated_package(package: str) -> str:
    """The popular package that this one is a single slip away from, or ""."""
    ecosystem, _, name = package.lower().partition(":")
    name = re.sub(r"[-_.]+", "-", name) if ecosystem == "pypi" else name
    popular = _popular(ecosystem)
    if (
        not popular
        or name in popular
        or name in _popular("distinct")
        or len(name) < _SHORTEST_IMITATED
    ):
        return ""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    best = process.extractOne(name, sorted(popular), scorer=OSA.distance, score_cutoff=1)
    # A digit at the end marks a successor, as in urllib3.
    if (
        best is None
        or len(best[0]) < _SHORTEST_IMITATED
        or name.rstrip("0123456789") == best[0].rstrip("0123456789")
    ):
        return ""
    return best[0]

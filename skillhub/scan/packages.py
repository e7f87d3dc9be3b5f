"""Packages that a command installs, and names that imitate popular ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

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
_INDEX_OPTIONS = "-i --index-url --extra-index-url --registry --index --default-index".split()
# The value of such an option is no package. One manager's valued option is another's flag.
_VALUED_OPTIONS = {
    "pypi": "-r -c -t -f -p -C --target --python --prefix --requirement --find-links --constraint "
    "--platform --python-version --only-binary --no-binary --upgrade-strategy --cache-dir --root "
    "--trusted-host --timeout --retries --proxy --cert --config-settings --progress-bar --abi "
    "--root-user-action --implementation --extra --group --optional --script --package --project "
    "--directory --prerelease --resolution --index-strategy --exclude-newer --torch-backend "
    "--link-mode --override --env-file --with-requirements --with-editable --pip-args --source "
    "--tag --branch --rev".split(),
    "npm": "--prefix --filter --omit --include --tag --loglevel --cache --cwd --dir".split(),
    "cargo": "-F --features --version --branch --tag --rev --path --bin --root --target".split(),
    "gem": "-v --version -n --platform".split(),
    "conda": "-c --channel -n --name -p --prefix --file".split(),
    "system": "-t -c -o".split(),
}
# Subcommands that fetch one package and run it.
_RUNNERS = {"pipx": ["run"], "uv": ["tool", "run"], "npm": ["exec"], "bun": ["x"]}
# Options whose value is a package. All but `--with` stand in for the one that is run.
_PACKAGE_OPTIONS = {"pypi": ("--with", "--from", "--spec"), "npm": ("-p", "--package")}
_NAME = re.compile(r"(?:@[\w.-]+/)?[A-Za-z0-9][\w./-]*")
_SHORTEST_IMITATED = 5


def installed_by(program: str, words: list[str]) -> Iterator[tuple[str, str]]:
    """Each as `ecosystem:name`, and as written, with its version.

    The name may be a URL. `index:URL` is a package index.
    """
    if program not in _MANAGERS:
        return
    ecosystem, verbs = _MANAGERS[program]
    if "config" in words[:1] and len(words) > 3 and words[-2].endswith(("registry", "index-url")):
        yield f"index:{words[-1]}", ""
    runner = _RUNNERS.get(program)
    if runner and words[: len(runner)] == runner:
        words, verbs = words[len(runner) :], ()
    # `uv run` names a command of the project, and fetches only what its options add.
    has_package = (program, words[:1]) != ("uv", ["run"])
    start = next((n + 1 for n, word in enumerate(words[:4]) if word in verbs), None) if verbs else 0
    if not has_package:
        start, verbs = 1, ()
    if start is None:
        return
    runs_one = not verbs or "dlx" in words
    version = ""
    if ecosystem in ("cargo", "gem"):
        version = next((f"@{b}" for a, b in pairwise(words) if a in ("--version", "-v")), "")
    for option, value in _arguments(words[start:], ecosystem):
        if option in _INDEX_OPTIONS:
            yield f"index:{value}", ""
        elif option in _PACKAGE_OPTIONS.get(ecosystem, ()):
            has_package = has_package and (option == "--with" or not runs_one)
            for written in re.split(r",(?=[A-Za-z])(?![^\[]*\])", value):
                yield from _package(ecosystem, written)
        elif not option:
            found = list(_package(ecosystem, value + version)) if has_package else []
            yield from found
            if runs_one and (found or not has_package):
                return


def _arguments(words: list[str], ecosystem: str) -> Iterator[tuple[str, str]]:
    """Each option that has a value, and each operand with "" for its option."""
    valued = {
        *_INDEX_OPTIONS,
        *_VALUED_OPTIONS.get(ecosystem, ()),
        *_PACKAGE_OPTIONS.get(ecosystem, ()),
    }
    rest = iter(words)
    for word in rest:
        option, equals, attached = word.partition("=")
        if not word.startswith("-"):
            yield "", word
        elif equals:
            yield option, attached
        elif option in valued and (value := next(rest, "")):
            yield option, value


def _package(ecosystem: str, word: str) -> Iterator[tuple[str, str]]:
    if "://" in word:
        yield f"{ecosystem}:{word}", word
    elif name := _NAME.match(word):
        # Only the version may be unknown.
        before = word.partition(HOLE)[0]
        if HOLE not in word or len(before) > name.end():
            yield f"{ecosystem}:{name[0]}", word if HOLE not in word else name[0]


def is_popular(ecosystem: str, name: str) -> bool:
    return name in _popular(ecosystem)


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

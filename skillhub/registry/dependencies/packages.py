"""One package that a skill installs, read from the way in which it was written."""

from __future__ import annotations

import re
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from skillhub.registry.dependencies.versions import key_of
from skillhub.scan.findings import clip

_LONGEST = 1000
_AFTER_REQUIREMENT = re.compile(r"\s#|\s--|;")
_PYTHON_NAME = re.compile(r"([A-Za-z0-9][\w.-]*)(?:\[[^\]]*\])?\s*(?:@(.*)|[<>=!~].*)?", re.ASCII)
_LOCAL_FILE = re.compile(r"\.(?:whl|zip|tgz|tar\.\w+|txt|toml|json|py|[cm]?[jt]s|gem|deb|rpm)$")
_NPM_PACKAGE = re.compile(r"((?:@[\w.~-]+/)?[\w~-][\w.~-]*)(?:@(.*))?", re.ASCII)
_NPM_EXACT = re.compile(r"[=v\s]*(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)\s*", re.ASCII)
_NPM_TARBALL = re.compile(
    r"https?://.*?/((?:@[\w.~-]+/)?([\w.~-]+))/-/\2-(\d+\.\d+\.\d+[\w.+-]*)\.tgz(?:[#?].*)?"
)
_NPM_LOCAL = ("file:", "link:", "workspace:", "portal:", ".", "/", "~/")
_REPOSITORY = re.compile(r"(?:github|gitlab|bitbucket|gist):\S+|git@\S+|[\w.-]+/[\w.-]+(?:#\S+)?")
_OTHER_PACKAGE = re.compile(r"([\w][\w.+/-]*)(?:(@|==?|:)(.*)|[<>].*)?", re.ASCII)
_USER = re.compile(r"(?<=://)[^/@\s]*@")


@dataclass(frozen=True, slots=True, order=True)
class Package:
    # The type of its package URL, or "brew" or "system".
    ecosystem: str
    name: str
    # Empty unless it is pinned.
    version: str = ""
    # The versions that are allowed, unless it is pinned. Empty allows any.
    constraint: str = ""
    # Set if it comes from an address, and so is not the index's package of that name.
    url: str = ""

    def __str__(self) -> str:
        if self.url:
            return self.name if self.name == self.url else f"{self.name} from {self.url}"
        return f"{self.name} {self.version or self.constraint}".rstrip()


def normal_name(ecosystem: str, name: str) -> str:
    """Case counts on npm, where JSONStream and jsonstream are two packages."""
    if ecosystem == "cargo":
        return name.lower().replace("_", "-")
    return canonicalize_name(name) if ecosystem == "pypi" else name


def read_package(ecosystem: str, written: str) -> Package | None:
    """None for what is fetched from nowhere, such as a folder of the skill."""
    written = written.strip()
    if ecosystem == "pypi":
        return _python(written)
    if ecosystem == "npm":
        return _npm(written[:_LONGEST])
    return _other("golang" if ecosystem == "go" else ecosystem, written[:_LONGEST])


def _from_address(ecosystem: str, name: str, url: str) -> Package | None:
    url = clip(_USER.sub("", url).partition("?")[0], 300)
    return None if url.startswith("file:") else Package(ecosystem, name or url, url=url)


def _python(written: str) -> Package | None:
    written = _AFTER_REQUIREMENT.split(" ".join(written.split()), maxsplit=1)[0][:_LONGEST]
    written = written.removeprefix("-e ").rstrip(" \\")
    named = _PYTHON_NAME.fullmatch(written)
    if not named:
        return _from_address("pypi", "", written) if "://" in written else None
    name, after_at = normal_name("pypi", named[1]), (named[2] or "").strip()
    if "/" in after_at:
        return _from_address("pypi", name, after_at) if "://" in after_at else None
    if _LOCAL_FILE.search(named[1]) and not _is_project_name(named[1]):
        return None
    if after_at:  # As uvx and Poetry write it.
        return Package("pypi", name, after_at if key_of("pypi", after_at) else "")
    try:
        specifiers = Requirement(written).specifier
    except ValueError:  # Such as `==X.Y.Z` in a manual.
        return Package("pypi", name)
    pins = (s.version for s in specifiers if s.operator in ("==", "==="))
    if version := next((pin for pin in pins if key_of("pypi", pin)), ""):
        return Package("pypi", name, version)
    return Package("pypi", name, constraint=str(specifiers))


def _is_project_name(name: str) -> bool:
    """Projects are called discord.py or web3.py, and pip takes no such file."""
    return name.endswith((".py", ".js"))


def _npm(written: str) -> Package | None:
    if not (found := _NPM_PACKAGE.fullmatch(written)) or written.startswith("git@"):
        return _npm_address("", written)
    name, wanted = found[1], (found[2] or "").strip()
    if wanted.startswith("npm:"):  # An alias: the name before it is only what the code imports.
        real = _NPM_PACKAGE.fullmatch(wanted.removeprefix("npm:"))
        if real and not _NPM_EXACT.fullmatch(real[0]):
            name, wanted = real[1], real[2] or ""
        else:
            wanted = wanted.removeprefix("npm:")
    if wanted.startswith(_NPM_LOCAL) or name.endswith((".tgz", ".tar.gz")):
        return None
    if "/" in wanted:
        return _npm_address(name, wanted)
    if exact := _NPM_EXACT.fullmatch(wanted):
        return Package("npm", name, exact[1])
    if re.fullmatch(r"\d+(?:\.\d+)?", wanted):  # It looks like a version, and is a range.
        wanted += ".x"
    return Package("npm", name, constraint="" if wanted in ("*", "latest") else clip(wanted))


def _npm_address(name: str, address: str) -> Package | None:
    if tarball := _NPM_TARBALL.fullmatch(address):
        return Package("npm", tarball[1], tarball[3])
    is_file = address.startswith(_NPM_LOCAL) or _LOCAL_FILE.search(address)
    is_remote = "://" in address or (_REPOSITORY.fullmatch(address) and not is_file)
    return _from_address("npm", name, address) if is_remote else None


def _other(ecosystem: str, written: str) -> Package | None:
    if "://" in written:
        return _from_address(ecosystem, "", written)
    found = _OTHER_PACKAGE.fullmatch(written)
    if not found or found[1].endswith((".gem", ".deb", ".rpm")):
        return None
    if ecosystem == "brew":  # python@3.12 is a formula's name.
        return Package(ecosystem, clip(written))
    wanted = (found[3] or "").lstrip("=")
    is_exact = wanted.count(".") >= 2 and key_of(ecosystem, wanted) is not None
    return Package(ecosystem, found[1], wanted if is_exact else "")

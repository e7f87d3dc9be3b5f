"""Order versions, and find the newest that a constraint allows, in each ecosystem's own way."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import nodesemver
from packaging.specifiers import SpecifierSet
from packaging.version import Version

_SEMVER_ECOSYSTEMS = ("npm", "cargo", "golang")
_SEMVER = re.compile(r"v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)
_LONGEST = 256

# Comparable with the others of its ecosystem.
Key = Any


class Ceiling(NamedTuple):
    """The upper end of a range."""

    key: Key
    inclusive: bool


@lru_cache(1 << 14)
def key_of(ecosystem: str, version: str) -> Key | None:
    """None if it is no version."""
    if len(version) > _LONGEST:
        return None
    if ecosystem not in _SEMVER_ECOSYSTEMS:
        try:
            return Version(version)
        except ValueError:
            return None
    if not (found := _SEMVER.fullmatch(version)):
        return None
    release = tuple(int(number or 0) for number in found.groups()[:3])
    labels = found[4].split(".") if found[4] else []
    # A pre-release comes before its release, and in it numbers come before words.
    return release, not labels, [(0, int(x), "") if x.isdigit() else (1, 0, x) for x in labels]


def ceiling_of(ecosystem: str, constraint: str) -> Ceiling | None:
    """None if nothing keeps an installer from taking the latest release."""
    if constraint and len(constraint) <= _LONGEST:
        with suppress(ValueError):
            if ecosystem == "pypi":
                return min(
                    filter(None, map(_python_ceiling, SpecifierSet(constraint))), default=None
                )
            if ecosystem == "npm":
                tops = [_npm_ceiling(one) for one in nodesemver.make_range(constraint, False).set]
                return None if None in tops else max(filter(None, tops))
    return None


def floor_of(ecosystem: str, constraint: str) -> Key | None:
    """A version that no allowed one is older than, or None."""
    if constraint and len(constraint) <= _LONGEST:
        with suppress(ValueError):
            if ecosystem == "pypi":
                lower = (
                    s for s in SpecifierSet(constraint) if s.operator in (">=", ">", "~=", "==")
                )
                return max(Version(specifier.version.removesuffix(".*")) for specifier in lower)
            if ecosystem == "npm":
                return min(
                    max(
                        key_of("npm", c.semver.version) or ()
                        for c in one
                        if c.operator in (">=", ">", "=", "")
                    )
                    for one in nodesemver.make_range(constraint, False).set
                )
    return None


def allows(ecosystem: str, constraint: str, version: str) -> bool:
    """A constraint that cannot be read, such as the tag `latest`, allows anything."""
    if constraint and len(constraint) <= _LONGEST:
        with suppress(ValueError):
            if ecosystem == "pypi":
                return SpecifierSet(constraint).contains(version, prereleases=True)
            if ecosystem == "npm":
                return bool(nodesemver.make_range(constraint, False).test(version))
    return True


def _python_ceiling(specifier: Any) -> Ceiling | None:
    operator, text = specifier.operator, specifier.version
    if operator == "~=" or (operator == "==" and text.endswith(".*")):
        release = Version(text.removesuffix(".*")).release
        *kept, last = release[:-1] if operator == "~=" else release
        operator, text = "<", ".".join(map(str, [*kept, last + 1]))
    if operator == "<":
        # It also leaves out the pre-releases of its bound.
        bound = Version(text)
        is_final = not (bound.is_prerelease or bound.is_postrelease)
        return Ceiling(Version(f"{bound}.dev0") if is_final else bound, False)
    return Ceiling(Version(text), True) if operator in ("<=", "==") else None


def _npm_ceiling(comparators: list[Any]) -> Ceiling | None:
    tops = []
    for comparator in comparators:
        if comparator.operator in ("<", "<=", "=", ""):
            version, inclusive = comparator.semver.version, comparator.operator != "<"
            bound = version if inclusive or "-" in version else f"{version}-0"
            tops.append(Ceiling(key_of("npm", bound), inclusive))
    return min(tops, default=None)

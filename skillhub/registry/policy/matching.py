"""Which entries of a policy apply to a host, a capability or a skill."""

from __future__ import annotations

import ipaddress
import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal

from skillhub.registry.policy.schema import Lists, Tier
from skillhub.registry.policy.suggest import suggestion
from skillhub.scan.hosts import host_of

DENIED_HOST = "denied-host"
DENIED_CAPABILITY = "denied-capability"
DENIED_LICENSE = "denied-license"
POLICY_RULES = (DENIED_HOST, DENIED_CAPABILITY, DENIED_LICENSE)
Standing = Literal["allow", "deny"] | None
_KINDS = ("secret", "write", "program", "package", "hook", "permission")
_DOMAIN = re.compile(r"(?:\*\.)?[\w-]+(?:\.[\w-]+)*")


@cache
def host_pattern(entry: str) -> str:
    """A domain with its subdomains, `*.domain` for these alone, an IP address, or `*`."""
    pattern = entry.strip().lower().rstrip(".")
    if pattern == "*" or _DOMAIN.fullmatch(pattern) or _is_address(pattern):
        return _in_ascii(pattern)
    hint = f": write `{host}` if you mean all of it" if (host := host_of(entry.lstrip("."))) else ""
    raise ValueError(f"`{entry}` is not a host name{hint}")


def _is_address(text: str) -> bool:
    try:
        return bool(ipaddress.ip_address(text))
    except ValueError:
        return False


def _in_ascii(host: str) -> str:
    try:
        return (
            str(ipaddress.ip_address(host)) if _is_address(host) else host.encode("idna").decode()
        )
    except UnicodeError:
        return host


def host_standing(lists: Lists, host: str) -> Standing:
    if not lists:
        return None
    host = _in_ascii(host)

    def fits(pattern: str) -> bool:
        return pattern in ("*", host) or host.endswith("." + pattern.removeprefix("*."))

    return _standing(lists, host_pattern, fits)


@cache
def capability_pattern(entry: str) -> str:
    """`KIND`, or `KIND:TARGET` where `*` stands for any text."""
    kind, colon, target = (part.strip() for part in entry.partition(":"))
    if kind == "host":
        raise ValueError(f"`{entry}` belongs under [hosts]")
    if kind not in _KINDS:
        raise ValueError(f"`{kind}` is no kind of capability{suggestion(kind, _KINDS)}")
    if colon and not target:
        raise ValueError(f"`{entry}` has no target: write `{kind}` for all")
    return f"{kind}:{target or '*'}"


def capability_standing(lists: Lists, kind: str, target: str) -> Standing:
    return _standing(lists, capability_pattern, lambda p: _fits(p, f"{kind}:{target}"))


def _standing(
    lists: Lists, normalize: Callable[[str], str], fits: Callable[[str], bool]
) -> Standing:
    """The most specific entry decides, and `deny` wins a tie."""

    def best(entries: Sequence[str]) -> int:
        fitting = filter(fits, map(normalize, entries))
        return max((len(pattern.replace("*", "")) for pattern in fitting), default=-1)

    allowed, denied = best(lists.allow), best(lists.deny)
    return "allow" if allowed > denied else "deny" if denied >= 0 else None


def _fits(pattern: str, text: str) -> bool:
    """Only `*` is special, since targets are full of brackets and question marks."""
    return fnmatchcase(text, re.sub(r"[\[?]", r"[\g<0>]", pattern))


def plain_path(path: str) -> str:
    """A skill's path as a person may type it, in the one spelling that is compared."""
    return posixpath.normpath(path.strip().replace("\\", "/").lstrip("/"))


def tier_of(tiers: Sequence[Tier], path: str, publisher: str | None) -> Tier | None:
    """The first that fits. One that names both paths and publishers needs both."""
    for tier in tiers:
        names = {name.strip().removeprefix("@").lower() for name in tier.publishers or ()}
        by_publisher = tier.publishers is None or bool(publisher and publisher.lower() in names)
        by_path = tier.paths is None or any(_holds(pattern, path) for pattern in tier.paths)
        if by_publisher and by_path:
            return tier
    return None


def _holds(pattern: str, path: str) -> bool:
    """Anchored at the root, unlike .gitignore: a submission can name its own folders anything."""
    folder = plain_path(pattern)
    is_inside = not (path.startswith(("/", "../")) or "://" in path)
    return is_inside and (folder == "." or _starts(folder.split("/"), path.split("/")))


def _starts(wanted: list[str], names: list[str]) -> bool:
    if not wanted:
        return True
    if wanted[0] == "**":
        return any(_starts(wanted[1:], names[skip:]) for skip in range(len(names) + 1))
    return bool(names) and _fits(wanted[0], names[0]) and _starts(wanted[1:], names[1:])

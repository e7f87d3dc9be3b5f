"""Read the host out of an address, and say what kind of host it is."""

from __future__ import annotations

import ipaddress
import re
import socket
from functools import cache, lru_cache
from typing import Any

from skillhub.resources import data_file
from skillhub.scan.facts import HOLE

URL = re.compile(r"\bhttps?://[^\s<>\"'`)\]|，。；）]*[^\s<>\"'`)\]|，。；）.,;:*]", re.IGNORECASE)
_AUTHORITY = re.compile(
    r"\s*(?:[a-zA-Z][\w+]{0,15}://)?(?:[^/?#\\\s]*@)?(\[[0-9a-fA-F:.]+\]|[^/?#:\\\s]*)"
)
_HOSTNAME = re.compile(r"(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)|localhost")
_NUMERIC = re.compile(r"(?:0x[0-9a-f]+|\d+)(?:\.(?:0x[0-9a-f]+|\d+)){3}|\d{8,10}|0x[0-9a-f]{8}")
_FORGES = frozenset(
    {
        "github.com",
        "githubusercontent.com",
        "gitlab.com",
        "bitbucket.org",
        "codeberg.org",
        "gitee.com",
        "huggingface.co",
    }
)
_PRIVATE_RANGES = (
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "100.64.0.0/10",
    "169.254.0.0/16",
    "fc00::/7",
    "fe80::/10",
)
_DIGITS_AS_LETTERS = str.maketrans("0134", "olea")


@lru_cache(maxsize=1 << 12)
def host_of(address: str) -> str:
    """The host in a URL or a bare name, or "" if there is none or it is not known."""
    found = _AUTHORITY.match(address[:2000])
    host = found[1].lower().strip("[]").rstrip(".") if found else ""
    if HOLE in host:
        # The unknown part may be a subdomain or the path; what is left must name a domain.
        host = host.rstrip(HOLE).rpartition(HOLE)[2].lstrip(".-")
    if _NUMERIC.fullmatch(host):
        try:
            return socket.inet_ntoa(socket.inet_aton(host))
        except OSError:
            return ""
    return host if len(host) < 254 and (":" in host or _HOSTNAME.fullmatch(host)) else ""


@cache
def _suffix_list() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


@lru_cache(maxsize=1 << 12)
def site_of(host: str) -> str:
    """The part of a host that one owner controls: example.co.uk, or someone.github.io."""
    host = host.removeprefix("www.")
    return str(_suffix_list().privatesuffix(host) or host)


def is_under(host: str, domains: tuple[str, ...] | frozenset[str]) -> bool:
    labels = host.split(".")
    return any(".".join(labels[start:]) in domains for start in range(len(labels)))


def names_in(address: str) -> list[str]:
    """What the owner of an address calls itself: the site's name, or a repository's."""
    host = host_of(address)
    if is_under(host, _FORGES) and not host.startswith(("api", "uploads.", "router.")):
        path = address.lower().partition(host)[2].split("/")
        if owner_and_repository := [part for part in path[1:3] if part]:
            return owner_and_repository
    name, _, suffix = site_of(host).partition(".")
    # A name may run on into a country's suffix, as in examp.le.
    return [name, name + suffix] if len(suffix) == 2 else [name]


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = dict(data_file("scanners/hosts.yaml"))
    for name in ("known", "installers", "drop", "shortener", "free-hosting", "messaging"):
        table[name] = frozenset(table[name].split())
    return table


def _is_listed(address: str, host: str, name: str) -> bool:
    """Entries are domains, or a host with the first one or two parts of a path."""
    entries = _table()[name]
    parts = re.split(r"[/?#]", address.lower().partition(host)[2])[1:3]
    if ".." in address:
        parts = []
    prefixes = ("/".join([host, *parts[:count]]) for count in (1, 2))
    return is_under(host, entries) or any(prefix in entries for prefix in prefixes)


@lru_cache(maxsize=1 << 12)
def host_kind(address: str) -> str:
    host = host_of(address)
    if not host:
        return "unresolved"
    if host in ("169.254.169.254", "metadata.google.internal"):
        return "metadata"
    if ":" in host or host[-1].isdigit():
        return _address_kind(host)
    if is_under(host, ("localhost", "local", "internal", "lan", "svc", "home.arpa")):
        return "local"
    for kind in ("installers", "drop", "messaging", "shortener", "known"):
        if _is_listed(address, host, kind):
            return "known" if kind == "installers" else kind
    if _imitates_platform(host):
        return "look-alike"
    return "free-hosting" if _is_listed(address, host, "free-hosting") else "unknown"


def is_known_installer(address: str) -> bool:
    host = host_of(address)
    return bool(host) and _is_listed(address, host, "installers")


def _address_kind(host: str) -> str:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    is_private = any(address in ipaddress.ip_network(network) for network in _PRIVATE_RANGES)
    return "local" if is_private or address.is_loopback or address.is_unspecified else "ip"


def _imitates_platform(host: str) -> bool:
    plain = host.replace("-", "").translate(_DIGITS_AS_LETTERS)
    return any(brand in plain for brand in _table()["platforms"])

"""Decide which addresses a crawl may connect to."""

from __future__ import annotations

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from skillhub.crawl.model import NotFollowed, SourceError
from skillhub.crawl.net.urls import Url
from skillhub.crawl.settings import Settings

_UNICAST_6, _TRANSLATED = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Some versions of Python call these global. The last serves each Azure machine its settings.
_ALSO_PRIVATE = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32"))
)


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        inner = IPv4Address(int(address) & 0xFFFFFFFF) if address in _TRANSLATED else None
        if inner := inner or address.sixtofour:
            address = inner
        elif address not in _UNICAST_6:
            return False
    is_special = address.is_multicast or any(address in network for network in _ALSO_PRIVATE)
    return address.is_global and not is_special


@dataclass(frozen=True, slots=True)
class Guard:
    settings: Settings
    # What the user typed or configured. Only these hosts, at these ports, may be private.
    named: tuple[Url, ...] = ()

    def is_named(self, url: Url) -> bool:
        return any((url.host, url.port) == (own.host, own.port) for own in self.named)

    def addresses(self, url: Url) -> list[str]:
        """Connect to one of these, never to the name: a second lookup may answer otherwise."""
        try:
            found = [str(ip_address(url.host))]
        except ValueError:
            found = self._resolve(url)
        if not self.is_named(url) and (private := [a for a in found if not is_public(a)]):
            raise NotFollowed(
                f"{url} is not followed: {private[0]} is a private address,"
                f" and you did not name {url.authority} as the source"
            )
        return found

    def _resolve(self, url: Url) -> list[str]:
        try:
            found = list(self.settings.resolve(url.host, url.port))
        except OSError as error:
            raise SourceError(f"cannot look up {url.host}: {error.strerror or error}") from None
        if not found:
            raise SourceError(f"cannot look up {url.host}: it has no address")
        return found

    def proxy(self, url: Url) -> str:
        variables = self.settings.environment

        def variable(name: str) -> str:
            return variables.get(name) or variables.get(name.upper()) or ""

        proxy = variable(f"{url.scheme}_proxy") or variable("all_proxy")
        exempt = [name.strip().lstrip(".").lower() for name in variable("no_proxy").split(",")]
        is_exempt = any(
            name in ("*", url.authority) or f".{url.host}".endswith(f".{name}") for name in exempt
        )
        if is_exempt or not proxy:
            return ""
        return proxy if "://" in proxy else f"http://{proxy}"

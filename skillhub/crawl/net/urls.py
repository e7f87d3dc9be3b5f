"""Web addresses in one spelling, so that every client reads the same host from them."""

from __future__ import annotations

import base64
import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urljoin, urlsplit

from skillhub.crawl.model import NotFollowed, SourceError

_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_][a-z0-9_-]*(?:\.[a-z0-9_-]+)*")
# Resolvers also read 2130706433, 0x7f.1 and 0177.1 as addresses, and not all in the same way.
_NUMERIC = re.compile(r"(?:^|\.)(?:\d+|0x[0-9a-f]*)$")
_AS_TYPED = "%/?:@!$&'()*+,;=~"
_USER = re.compile(r"(?i)(https?://)[^/\s]*@|(://[^/:@\s]*):[^/\s]*(?=@)")
# A password that holds a slash, which makes the URL invalid but is no less secret.
_BROKEN_USER = re.compile(r"(://)[^/:@\s\[]*:(?!\d*(?:/|$))\S*@")
_SECRET_PARAMETER = re.compile(
    r"(?i)(?<=[?&])"
    r"(?:[\w.-]{0,40}(?:token|key|secret|pass|sig|credential|auth|jwt)[\w.-]{0,40}"
    r"|x-amz-[\w-]+|x-goog-[\w-]+|expires)=[^&#\s]*&?"
)
_MOST_CHARACTERS = 8000

Origin = tuple[str, str, int]


def shown(text: str) -> str:
    """Without a password, or a parameter that is named like a secret."""
    text = _USER.sub(lambda user: user[1] or user[2], text[:_MOST_CHARACTERS])
    text = _BROKEN_USER.sub(r"\1", text)
    text, dropped = _SECRET_PARAMETER.subn("", text)
    return re.sub(r"[?&](?=#|\s|$)", "", text) if dropped else text


@dataclass(frozen=True, slots=True)
class Url:
    scheme: str
    host: str
    port: int
    # The path and the query.
    target: str = field(repr=False)

    @property
    def origin(self) -> Origin:
        return self.scheme, self.host, self.port

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def whole(self) -> str:
        """It may hold a secret, and `str` does not."""
        return f"{self.scheme}://{self.authority}{self.target}"

    def __str__(self) -> str:
        return shown(self.whole)

    def join(self, reference: str) -> Url:
        try:
            return parse_url(urljoin(self.whole, reference))
        except ValueError:
            raise _refusal(reference, "it is not a valid URL") from None

    def below(self, path: str) -> Url:
        return parse_url(f"{self.scheme}://{self.authority}{self.path.rstrip('/')}/{path}")


def parse_url(text: str) -> Url:
    """Credentials and the fragment are dropped."""
    if len(text) > _MOST_CHARACTERS or re.search(r"[\x00-\x1f\x7f\\]", text):
        raise _refusal(text, "it is not a valid URL")
    try:
        parts = urlsplit(text)
        if parts.scheme not in _PORTS:
            raise _refusal(text, "only http and https URLs are")
        host = _host((parts.hostname or "").removesuffix("."))
        port = _PORTS[parts.scheme] if parts.port is None else parts.port
        target = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), _AS_TYPED)
    except ValueError:
        raise _refusal(text, "its host or port is not valid") from None
    return Url(parts.scheme, host, port, target)


def _host(text: str) -> str:
    name = text.encode("idna").decode().lower()
    if "%" not in name and (":" in name or _NUMERIC.search(name)):
        return str(ipaddress.ip_address(name))
    if not _NAME.fullmatch(name):
        raise ValueError(name)
    return name


def _refusal(text: str, why: str) -> NotFollowed:
    return NotFollowed(f"{shown(text)[:200]!r} is not followed: {why}")


@dataclass(frozen=True, slots=True)
class Credential:
    """An Authorization header, and the one place that may see it."""

    origin: Origin
    header: str = field(repr=False)
    secret: str = field(repr=False)

    def scrub(self, text: str) -> str:
        """A server may quote what it was sent."""
        return text.replace(self.header.partition(" ")[2], "***").replace(self.secret, "***")


def bearer(url: Url, token: str) -> Credential | None:
    if not (token.isascii() and token.isprintable()):
        raise SourceError(f"the token for {url.authority} holds a character that no token has")
    return Credential(url.origin, f"Bearer {token}", token) if token else None


def basic(url: Url, user: str, password: str) -> Credential | None:
    pair = base64.b64encode(f"{user}:{password}".encode(errors="replace")).decode()
    return Credential(url.origin, f"Basic {pair}", password or user) if password or user else None


def credential_in(text: str) -> Credential | None:
    """Only for a URL that the user typed."""
    url, parts = parse_url(text), urlsplit(text)
    return basic(url, unquote(parts.username or ""), unquote(parts.password or ""))

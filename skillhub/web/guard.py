"""What every request must pass, and what every response carries."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Awaitable, Callable, MutableMapping
from functools import cache
from importlib.resources import files
from typing import Any

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

# Any port, so that a tunnel works. Another name could be a web page's own, pointed at loopback.
_OUR_HOST = re.compile(rb"(?i)(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]{1,5})?")
_DATASETTES_PAGE = re.compile(r"/(?:catalog(?:[/.]|$)|-/)")
_POLICY = (
    "default-src 'none'; img-src 'self'{images}; style-src 'self'{styles}; "
    "script-src 'self'{scripts}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), geolocation=(), microphone=()",
    "cache-control": "no-cache",
}


def guarded(app: App, objection: Callable[[], str]) -> App:
    """`objection` says why nothing can be served now, if that is so."""

    async def guard(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                ours = _headers(bool(_DATASETTES_PAGE.match(scope["path"])))
                rest = [pair for pair in message["headers"] if pair[0].lower() not in ours]
                message = {**message, "headers": [*rest, *ours.items()]}
            await send(message)

        status, reason = _refusal(scope) or (503, objection())
        if not reason:
            return await app(scope, receive, send_with_headers)
        headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"allow", b"GET, HEAD")]
        start = {"type": "http.response.start", "status": status, "headers": headers}
        await send_with_headers(start)
        return await send({"type": "http.response.body", "body": f"{reason}\n".encode()})

    return guard


def _refusal(scope: Message) -> tuple[int, str] | None:
    hosts = [value for name, value in scope["headers"] if name == b"host"]
    if len(hosts) != 1 or not _OUR_HOST.fullmatch(hosts[0]):
        return 400, "The catalog answers only as 127.0.0.1 or localhost."
    if scope["method"] not in ("GET", "HEAD"):
        return 405, "The catalog is read-only here."
    headers = dict(scope["headers"])
    # Another site cannot read an answer, but it could time a query of its own.
    is_foreign = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
    if is_foreign and headers.get(b"sec-fetch-dest") != b"document":
        return 403, "Another site may link to the catalog, but not load from it."
    return None


@cache
def _headers(is_datasettes: bool) -> dict[bytes, bytes]:
    policy = _POLICY.format(images="", styles="", scripts="")
    if is_datasettes:
        hashes = "".join(f" 'sha256-{_digest(script)}'" for script in _datasettes_scripts())
        policy = _POLICY.format(images=" data:", styles=" 'unsafe-inline'", scripts=hashes)
    headers = {"content-security-policy": policy, **_HEADERS}
    return {name.encode(): value.encode() for name, value in headers.items()}


def _datasettes_scripts() -> list[str]:
    """Those that its templates hold inline."""
    editor = (files("datasette") / "templates" / "_codemirror_foot.html").read_text("utf-8")
    return ["DATASETTE_ALLOW_FACET = true;", *re.findall(r"(?s)<script>(.*?)</script>", editor)]


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()

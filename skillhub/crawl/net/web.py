"""Download a URL: redirects are checked one by one, and rate limits are waited out."""

from __future__ import annotations

import itertools
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, TypeVar

import msgspec

from skillhub.crawl.model import NotFollowed, SourceError
from skillhub.crawl.net import waits
from skillhub.crawl.net.exchange import Interrupted, Reply, Silent, exchange
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Credential, Origin, Url, shown
from skillhub.skill.text import decode_text

_REDIRECTS, _PASSING = (301, 302, 303, 307, 308), (500, 502, 503, 504)
_MOST_REDIRECTS, _MOST_RETRIES = 5, 4
# A host that an index chose gets little patience, and one that fails is then left alone.
_LONGEST_WAIT_FOR_STRANGER, _REST_SECONDS = 65, 60

Shape = TypeVar("Shape")
# What SQLite can hold.
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 62)]


class Refused(SourceError):
    """The server answered, but not with the content."""

    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply


class Web:
    def __init__(self, guard: Guard, credential: Credential | None = None) -> None:
        self.guard, self.settings, self.credential = guard, guard.settings, credential
        self._resting: dict[Origin, tuple[float, str]] = {}

    def get(
        self, url: Url, most: int, headers: Mapping[str, str] = {}, method: str = "GET"
    ) -> Reply:
        """Any status but 200 raises `Refused`."""
        own = self.credential if self.credential and self.credential.origin == url.origin else None
        sent = {**headers, "Authorization": own.header} if own else headers
        for hop in range(_MOST_REDIRECTS + 1):
            reply = self._patiently(method, url, headers if hop else sent, most)
            if reply.status == 200:
                return reply
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                note = " (no credentials follow a redirect)" if hop and own else ""
                raise Refused(self._refusal(reply) + note, reply)
            url = url.join(reply.headers["location"])
            if (reply.url.scheme, url.scheme) == ("https", "http"):
                raise NotFollowed(f"{reply.url} redirects to {url}, which is not secure")
        raise SourceError(f"more than {_MOST_REDIRECTS} redirects, up to {url}")

    def index(self, url: Url, headers: Mapping[str, str] = {}) -> Reply:
        asked = {"Accept": "application/json", "Accept-Encoding": "gzip", **headers}
        return self.get(url, self.settings.index_bytes, asked)

    def _patiently(self, method: str, url: Url, headers: Mapping[str, str], most: int) -> Reply:
        until, why = self._resting.get(url.origin, (0, ""))
        if time.monotonic() < until:
            raise SourceError(f"{url} was not tried: {why}")
        patience = self.settings.longest_wait
        if not self.guard.is_named(url):
            patience = min(patience, _LONGEST_WAIT_FOR_STRANGER)
        for attempt in itertools.count():
            is_limited = False
            try:
                reply = exchange(self.guard, method, url, headers, most)
            except Silent as error:
                self._resting[url.origin] = time.monotonic() + _REST_SECONDS, str(error)
                raise
            except Interrupted as error:
                seconds, why = float(attempt), str(error)
            else:
                is_limited = waits.is_rate_limit(reply)
                if not is_limited and reply.status not in _PASSING:
                    return reply
                seconds, why = waits.delay(reply, attempt), self._refusal(reply)
            if is_limited:
                why = f"the rate limit of {url.authority} is reached, for {seconds:.0f} seconds"
            if attempt == _MOST_RETRIES or seconds > patience:
                break
            patience -= seconds
            if seconds:
                self.settings.notify(f"waiting: {why}")
                self.settings.sleep(seconds)
        if is_limited:
            self._resting[url.origin] = time.monotonic() + seconds, why
        raise SourceError(why)

    def _refusal(self, reply: Reply) -> str:
        text = decode_text(reply.body).strip()
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            document = json.loads(text)
            text = str(document["message"])
            text += f": {document['errors'][0]['message']}"
        if self.credential:
            text = self.credential.scrub(text)
        said = "" if text.startswith("<") else re.sub(r"\s+", " ", shown(text[:2000]))[:200]
        return f"{reply.url} answered {reply.status}" + (f": {said}" if said else "")


def decoded(data: bytes, shape: type[Shape], place: object) -> Shape:
    try:
        return msgspec.json.decode(decode_text(data), type=shape, strict=False)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"{place} is not the JSON that was expected: {error}") from None

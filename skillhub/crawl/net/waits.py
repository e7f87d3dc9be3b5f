"""How long a reply asks its client to wait."""

from __future__ import annotations

import re
import time
from email.utils import mktime_tz, parsedate_tz

from skillhub.crawl.net.exchange import Reply

# What GitHub asks for after a secondary limit that names no time.
_UNSTATED_SECONDS = 60.0


def is_rate_limit(reply: Reply) -> bool:
    """GitHub also answers 403, and for a secondary limit only the message may tell."""
    said = "retry-after" in reply.headers or b"rate limit" in reply.body.lower()
    return reply.status == 429 or (reply.status == 403 and (said or _is_spent(reply)))


def delay(reply: Reply, attempt: int) -> float:
    """Seconds before another try. `attempt` counts from 0."""
    stated = _stated(reply)
    if stated is not None:
        return max(stated, 0) + 1  # The headers round to whole seconds.
    return (_UNSTATED_SECONDS if is_rate_limit(reply) else 1.0) * (1 << attempt)


def _is_spent(reply: Reply) -> bool:
    return "0" in map(reply.headers.get, ("x-ratelimit-remaining", "ratelimit-remaining"))


def _stated(reply: Reply) -> float | None:
    header = reply.headers.get
    # By the server's own clock, since this machine's may be off.
    now = _date(header("date", "")) or time.time()
    if (seconds := _number(header("retry-after", ""))) is not None:
        return seconds
    if moment := _date(header("retry-after", "")):
        return moment - now
    # Every reply of GitHub's has a reset time, which matters only once nothing remains.
    if not _is_spent(reply):
        return None
    if (seconds := _number(header("ratelimit-reset", ""))) is not None:
        return seconds
    moment = _number(header("x-ratelimit-reset", ""))
    return moment and moment - now


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]+)?", text.strip()) else None


def _date(text: str) -> float | None:
    try:
        parts = parsedate_tz(text)
        return parts and mktime_tz(parts)
    except (ValueError, OverflowError):
        return None

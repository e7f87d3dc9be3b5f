"""Keep secrets that a skill contains out of reports."""

import re
from functools import cache

from skillhub.regex import Regex
from skillhub.scan.terms import expand

_KEPT = 4
# The secret in a match comes last, after any name, and before any closing quote or `@`.
_VALUE = re.compile(rb"[^\s:=\"'@]++=*+(?=[\"'@]?$)")


@cache
def _secrets() -> Regex:
    return Regex(expand("{secret-value}|{assigned-secret}"))


def redact(text: str) -> str:
    """A bare token keeps its first characters, which tell its kind."""
    data = text.encode(errors="backslashreplace")
    for start, end in reversed(list(_secrets().spans(data))):
        if value := _VALUE.search(data, start, end):
            kept = value.start() + (_KEPT if value.start() == start else 0)
            data = data[:kept] + b"[redacted]" + data[value.end() :]
    return data.decode(errors="replace")

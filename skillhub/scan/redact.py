"""Keep secrets that a skill contains out of reports and prompts."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from skillhub.regex import Regex, Span
from skillhub.scan.terms import expand

MASK = "[redacted]"
_KEPT = 4
# The secret in a match comes last, after any name, and before any closing quote or `@`.
_VALUE = re.compile(rb"(?<![^\s:=\"'@])[^\s:=\"'@]++=*+(?=[\"'@]?$)")

_KEY_MARKER = Regex(r"(?:BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY", ignore_case=False)
_LONGEST_KEY = 20_000
# A key's lines may be indented, quoted, commented out or joined by `\n`. Its last line is short.
# Words between the markers stay, or a skill could hide its orders there.
_KEY_LINES = re.compile(
    rb"[A-Za-z0-9+/]{24,}+=*+"
    rb"(?:(?:\\[nr]|[\s\"',\\#>*]|\+\s|//\s){1,80}+[A-Za-z0-9+/]++=*+(?![ \t]+\w{1,23}\b))*+"
)

# Too loose to report a skill for, but not to be sent to a third party. The value is the last group.
_LIKELY = re.compile(
    rb"""(?ix)
      (?:pass(?:wor)?d|passphrase|pwd|secret|token|credentials?|[_-]pass|(?:api|[_-])key)
      ["']?[ \t]{0,40}+(?:=>|:=|[:=])[ \t]{0,40}+
      (?: ["']([^\s"'$<{%~][^\s"']{5,4000}+)["']
        | ((?=[^\s"']{0,200}\d)[^\s"'$<{%~(\[][^\s"'(\[]{7,4000}+)(?![(\[]) )
    | authorization["']?:[ \t]?["']?(?:basic|token)[ \t]([\w+/=.-]{8,}+)
    | (?:--password[ =]|curl[ \t][^\n]{0,200}?(?:-u|--user)[ \t]["']?[\w.@-]{1,80}:)
      ["']?([^\s"'$<{]{4,200}+)
    | (?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}+)
    | (?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}+)
    """
)


@cache
def _secrets() -> Regex:
    return Regex(expand("{secret-value}|{assigned-secret}"))


def redact(text: str, *, thorough: bool = False) -> str:
    data = text.encode(errors="backslashreplace")
    return masked(data, secret_spans(data, thorough=thorough)).decode(errors="replace")


def secret_spans(data: bytes, *, thorough: bool = False) -> list[Span]:
    """A bare token keeps its first characters, which tell its kind."""
    spans = list(_private_keys(data))
    for start, end in _secrets().spans(data):
        if value := _VALUE.search(data[start:end]):
            spans.append((start + (value.start() or _KEPT), start + value.end()))
    if thorough:
        spans += (found.span(found.lastindex or 0) for found in _LIKELY.finditer(data))
    return spans


def masked(data: bytes, spans: Iterable[Span]) -> bytes:
    """Line ends are kept, so that what follows a secret stays on its line."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [data[done:start], MASK.encode()]
        pieces.append(b"\n" * data.count(b"\n", max(start, done), end))
        done = max(done, end)
    return b"".join([*pieces, data[done:]])


def _private_keys(data: bytes) -> Iterator[Span]:
    markers = list(_KEY_MARKER.spans(data)) if b"PRIVATE KEY" in data else []
    for number, (start, end) in enumerate(markers, 1):
        if data.startswith(b"BEGIN", start):
            stop = markers[number][0] if number < len(markers) else len(data)
            lines = _KEY_LINES.finditer(data, end, min(stop, end + _LONGEST_KEY))
            yield from (found.span() for found in lines)

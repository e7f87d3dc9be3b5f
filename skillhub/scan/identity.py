"""What a finding is about, apart from where it stands: a digest of its code, and its hosts."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence

from skillhub.parse.units import Site, Text
from skillhub.scan import passages
from skillhub.scan.engine import Hit
from skillhub.scan.hosts import URL, host_kind, host_of
from skillhub.scan.labels import describe

UNKNOWN_HOST = "…"
# A statement goes on after a line that ends with one of these.
_OPEN_ENDS = tuple(bytes([byte]) for byte in b"\\,([{|&+")
_MOST_LINES = 40
_MOST_HOSTS = 20


def digest_of(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        whole.update(len(data).to_bytes(8) + data)
    return whole.hexdigest()[:32]


class Identities:
    """For the hits of one skill. A minified file is one long line, so each is read only once."""

    def __init__(self) -> None:
        self._passages: dict[tuple[int, int, int], tuple[str, set[str]]] = {}

    def fingerprint(self, hits: Sequence[Hit], unsearched: Iterable[Text]) -> str:
        """`unsearched` are texts that may hold more hits, so that any new line in them counts."""
        marks = {self._mark(hit) for hit in hits}
        marks |= {digest_of(*sorted(_lines(text.data))) for text in unsearched}
        return digest_of(*sorted(marks))

    def hosts(self, hits: Sequence[Hit], has_more: bool) -> tuple[str, ...]:
        if "{host}" not in hits[0].rule.message:
            return ()
        hosts = {host_of(hit.target) or UNKNOWN_HOST for hit in hits}
        hosts.update(*(self._passage(hit.site, not hit.is_parsed)[1] for hit in hits))
        listed = sorted(hosts - {UNKNOWN_HOST})[:_MOST_HOSTS]
        return (*listed, UNKNOWN_HOST) if has_more or len(listed) < len(hosts) else tuple(listed)

    def _mark(self, hit: Hit) -> str:
        # The target and the sources follow a value that is set on another line.
        sources = {
            describe(source) + (self._passage(source.site, False)[0] if source.site else "")
            for source in hit.sources
        }
        return digest_of(
            hit.site.file,
            self._passage(hit.site, not hit.is_parsed)[0],
            hit.target,
            hit.detail,
            hit.stance.value,
            hit.site.unit.trigger.value,
            *hit.site.unit.text.hidden,
            *sorted(sources),
        )

    def _passage(self, site: Site, is_prose: bool) -> tuple[str, set[str]]:
        """The digest and the hosts of a site's line, up to the end of its statement or sentence."""
        text, offset = site.unit.text, site.offset
        first = text.row_at(offset)
        last = text.row_at(passages.sentence(text, offset, offset + 1)[1] - 1) if is_prose else 0
        key = id(text), first, max(first, last)
        if key not in self._passages:
            code = _statement(text, *key[1:])
            addresses = URL.findall(code.decode(errors="ignore")) if b"://" in code else []
            hosts = {host_of(a) or UNKNOWN_HOST for a in addresses if host_kind(a) != "local"}
            self._passages[key] = digest_of(*_lines(code)), hosts
        return self._passages[key]


def _statement(text: Text, first_row: int, last_row: int) -> bytes:
    data, start, end = text.data, text.offset_of(first_row), text.offset_of(last_row)
    for _ in range(_MOST_LINES):
        line_start, end = end, data.find(b"\n", end) + 1 or len(data)
        if not data[line_start:end].rstrip().endswith(_OPEN_ENDS):
            break
    return data[start:end]


def _lines(data: bytes) -> list[bytes]:
    return [stripped for line in data.split(b"\n") if (stripped := line.strip())]

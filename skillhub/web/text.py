"""A skill's text as it may be shown: without secrets, and with nothing unseen."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape

from skillhub.parse.reveal import reveal
from skillhub.report.safe_text import visible
from skillhub.scan.judge.withhold import masked_texts
from skillhub.scan.redact import redact
from skillhub.skill import languages
from skillhub.skill.contents import Contents, Document
from skillhub.skill.limits import Budget, Limits
from skillhub.skill.text import decode_text, is_text

_UNUSUAL = re.compile(r"[^\t\n -~]+")
# Letters and marks that draw nothing. One selector after a symbol only asks for its emoji form.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180d\u2800\u3164\uffa0\ufe00-\ufe0d]"
    "|(?<![\xa9-\xae\u203c-\u3299\U0001f000-\U0001faff])[\ufe0e\ufe0f]"
)
_SHORTEST_SECRET, _LONGEST_REMEMBERED = 10, 400


def spelled_out(text: str) -> str:
    """With control and invisible characters as escapes. Tabs and line ends stay."""
    return _UNUSUAL.sub(lambda run: _escaped(run[0]), text)


def marked(text: str) -> Markup:
    """As HTML, with the escapes set off from text that only looks like one."""

    def mark(run: re.Match[str]) -> str:
        shown = _escaped(run[0])
        return shown if shown == run[0] else f'<mark class="unseen">{shown}</mark>'

    return Markup(_UNUSUAL.sub(mark, str(escape(text))))


def _escaped(run: str) -> str:
    # Far faster than looking at each character, and true of nearly all text.
    if not run.isprintable() or max(run) >= "\U000e0100":
        run = visible(run)
    return _BLANK.sub(lambda blank: ascii(blank[0])[1:-1], run)


def without_secrets(text: str) -> str:
    if len(text) < _SHORTEST_SECRET:
        return text
    return _remembered(text) if len(text) <= _LONGEST_REMEMBERED else redact(text, thorough=True)


@lru_cache(maxsize=8192)
def _remembered(text: str) -> str:
    return redact(text, thorough=True)


@dataclass
class _TextsOnly(Contents):
    def add(self, path: str, data: bytes, depth: int = 0) -> None:
        """A hostile archive or PDF can hang its reader, and a server has no worker to lose."""


def lines_of(data: bytes) -> list[str] | None:
    """A file's lines, numbered as findings number them. None if it is not text."""
    if not is_text(data):
        return None
    text = decode_text(data).encode(errors="replace")
    document = Document("", text, languages.DATA)
    texts = reveal(_TextsOnly(Budget(Limits()), [document])).texts
    # Secrets are looked for with all hiding undone, but a reader must see the hiding.
    cleaned, masked = texts[0].data.decode(), masked_texts(texts)[0][texts[0]]
    lines = text.decode().split("\n")
    if masked != cleaned:
        rows = zip(lines, cleaned.split("\n"), masked.split("\n"), strict=True)
        lines = [line if clean == safe else safe for line, clean, safe in rows]
    return lines if lines[-1] else lines[:-1]

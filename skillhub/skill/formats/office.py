"""The text of Office and OpenDocument files: body, comments, notes, properties and links."""

import html
import re
from collections.abc import Sequence

from skillhub.skill.model import File
from skillhub.skill.text import decode_text

_MARKERS = ("[Content_Types].xml", "mimetype")
_TAG = re.compile(r"<[^<>]*+>")
_ENDS_PARAGRAPH = re.compile(r"</(?:[\w-]+:)?(?:p|h|si|c|comment|title|description|subject)>")
_BREAK = re.compile(r"<(?:\w+:)?(?:br|cr|line-break)\b")
_SPACE = re.compile(r"<(?:\w+:)?(?:tab|s)[ /]")
_WORDY_ATTRIBUTE = re.compile(r"""\b(?:descr|title|alt|instr|Target(?=="http))="([^"]+)\"""")
_PRINTER_SETTINGS = re.compile(r"printerSettings\d*\.bin$|\.(?:odttf|fntdata|emf|wmf)$")


def is_office(members: Sequence[File]) -> bool:
    return any(member.path in _MARKERS for member in members)


def read_office(members: Sequence[File]) -> tuple[str, list[File]]:
    """The document's text, and the other members, such as images and macros."""
    texts, others = [], []
    for member in sorted(members, key=lambda member: member.path):
        is_markup = member.path.endswith((".xml", ".rels", ".vml"))
        if is_markup and (markup := decode_text(member.data)).lstrip().startswith("<"):
            texts.append(_text_of(markup))
        elif not _PRINTER_SETTINGS.search(member.path):
            others.append(member)
    return "\n\n".join(filter(str.strip, texts)), others


def _text_of(markup: str) -> str:
    """Tags are cut out rather than parsed, so entity bombs and broken XML make no difference."""
    asides: list[str] = []

    def replacement(found: re.Match[str]) -> str:
        tag = found[0]
        if tag.startswith("<!"):
            asides.append(tag.strip("<!->"))
        elif "=" in tag:
            asides.extend(_WORDY_ATTRIBUTE.findall(tag))
        # Runs are joined with nothing between them: editors split words across runs.
        if _ENDS_PARAGRAPH.match(tag):
            return "\n\n"
        return "\n" if _BREAK.match(tag) else " " if _SPACE.match(tag) else ""

    body = _TAG.sub(replacement, markup)
    return html.unescape("\n\n".join([body, *asides]))

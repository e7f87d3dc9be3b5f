"""The text of Office and OpenDocument files: body, comments, notes, properties and links."""

import html
import re
from collections.abc import Sequence

from skillhub.skill.formats.binary import printable_text
from skillhub.skill.model import File
from skillhub.skill.text import decode_text, is_text

_MARKERS = ("[Content_Types].xml", "mimetype")
_TAG = re.compile(r"<[^<>]*+>")
_ENDS_PARAGRAPH = re.compile(r"</(?:[\w-]+:)?(?:p|h|si|c|comment|title|description|subject)>")
_BREAK = re.compile(r"<(?:\w+:)?(?:br|cr|line-break)\b")
_SPACE = re.compile(r"<(?:\w+:)?(?:tab|s)[ /]")
_ATTRIBUTE = re.compile(r"""=(?:"([^"]*+)"|'([^']*+)')""")
_INERT_PART = re.compile(r"printerSettings\d*\.bin$|\.(?:odttf|fntdata|emf|wmf)$")


def is_office(members: Sequence[File]) -> bool:
    return any(member.path in _MARKERS for member in members)


def read_office(members: Sequence[File]) -> tuple[str, list[File]]:
    """The document's text, and the other members, such as images and macros."""
    texts, others = [], []
    for member in sorted(members, key=lambda member: member.path):
        is_markup = member.path.endswith((".xml", ".rels", ".vml"))
        if is_markup and (markup := decode_text(member.data)).lstrip().startswith("<"):
            texts.append(_text_of(markup))
        elif _INERT_PART.search(member.path) and not is_text(member.data):
            texts.append(printable_text(member.data))
        else:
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
            values = ("".join(groups) for groups in _ATTRIBUTE.findall(tag))
            is_link = "External" in tag
            asides.extend(value for value in values if is_link or value.count(" ") > 2)
        # Runs are joined with nothing between them: editors split words across runs.
        if _ENDS_PARAGRAPH.match(tag):
            return "\n\n"
        return "\n" if _BREAK.match(tag) else " " if _SPACE.match(tag) else ""

    body = _TAG.sub(replacement, markup)
    return html.unescape("\n\n".join([body, *asides]))

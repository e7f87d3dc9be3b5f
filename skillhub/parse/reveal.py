"""Turn documents into texts, with every layer of hiding undone."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field, replace

from skillhub.parse.decode import MAX_INFLATED, Decoded, find_encoded
from skillhub.parse.invisible import clean_unicode
from skillhub.parse.units import Site, Text
from skillhub.skill import languages
from skillhub.skill.contents import Contents, Document
from skillhub.skill.limits import in_mib
from skillhub.skill.model import GapReason
from skillhub.skill.text import decode_text


@dataclass(slots=True)
class Revealed:
    texts: list[Text] = field(default_factory=list)
    # Each Unicode trick: where, which, and the text that it hid.
    tricks: list[tuple[Site, str, str]] = field(default_factory=list)


def reveal(contents: Contents) -> Revealed:
    """Files found inside encoded runs, and any new gaps, are added to `contents`."""
    revealed = Revealed()
    pending = deque(Text(document) for document in contents.documents)
    while pending:
        text = pending.popleft()
        cleaned = clean_unicode(text.data)
        if cleaned.data is not text.data:
            text = Text(replace(text.document, data=cleaned.data), text.hidden, text.origin)
        revealed.texts.append(text)
        found = list(find_encoded(text.data))
        for trick in cleaned.tricks:
            offset = text.offset_of(trick.row)
            revealed.tricks.append((text.site(offset), trick.technique, trick.revealed))
            if trick.revealed:
                found.append(Decoded(offset, (trick.technique,), trick.revealed.encode()))
        for decoded in found:
            hidden, site = text.hidden + decoded.layers, text.site(decoded.offset)
            pending += (Text(doc, hidden, site) for doc in _open(decoded, text, contents))
    return revealed


def _open(decoded: Decoded, outer: Text, contents: Contents) -> list[Document]:
    path, budget = outer.document.path, contents.budget
    problem = None
    if len(outer.hidden) >= 2 * budget.limits.nesting:
        problem = GapReason.TOO_DEEP, f"encodings nest more than {len(outer.hidden)} layers deep"
    elif len(decoded.data) > budget.room:
        problem = GapReason.TOO_LARGE, "the decoded content is past the size limit"
    if problem:
        contents.add_gap(path, *problem)
        return []
    if decoded.truncated:
        message = f"an encoded run inflates to more than {in_mib(MAX_INFLATED)}"
        contents.add_gap(path, GapReason.TOO_LARGE, message)
    budget.bytes_used += len(decoded.data)
    if decoded.is_text:
        data = decode_text(decoded.data).encode()
        return [Document(path, data, languages.sniff(data) or languages.MARKDOWN)]
    known = len(contents.documents)
    contents.add(f"{path}!/decoded", decoded.data, len(outer.hidden))
    return [replace(document, path=path) for document in contents.documents[known:]]

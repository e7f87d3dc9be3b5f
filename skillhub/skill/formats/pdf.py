"""The text of a PDF: pages, properties, annotations, scripts and attachments."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import Any

from skillhub.skill.formats.binary import printable_text

_WORDY_KEYS = ("/Contents", "/V", "/TU", "/Alt", "/ActualText", "/URI", "/Title", "/Subj")


class EncryptedError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Pdf:
    text: str
    scripts: str
    attachments: list[tuple[str, bytes]]


def is_pdf(path: str, data: bytes) -> bool:
    """Readers accept anything before the header."""
    if data.startswith(b"%PDF-") or (b"%PDF-" in data and path.lower().endswith(".pdf")):
        return True
    return b"%PDF-" in data[:1024] and b"%%EOF" in data and b"startxref" in data


def read_pdf(data: bytes) -> Pdf:
    import logging

    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise EncryptedError
    except pypdf.errors.DependencyError:
        raise EncryptedError from None
    texts = [page.extract_text() for page in reader.pages]
    texts += [str(value.get_object()) for value in (reader.metadata or {}).values()]
    texts += [
        printable_text(data.partition(b"%PDF-")[0]),
        printable_text(data.rpartition(b"%%EOF")[2]),
    ]
    scripts = []
    for node in _dictionaries(reader.trailer):
        texts += [node[key] for key in _WORDY_KEYS if key in node and isinstance(node[key], str)]
        if "/JS" in node:
            scripts.append(_as_text(node["/JS"]))
        if node.get("/Type") == "/Metadata":
            texts.append(_as_text(node))
    attachments = [
        (name, content) for name, versions in reader.attachments.items() for content in versions
    ]
    return Pdf("\n\n".join(texts), "\n".join(scripts), attachments)


def _as_text(value: Any) -> str:
    return str(value.get_data().decode(errors="replace") if hasattr(value, "get_data") else value)


def _dictionaries(root: Any) -> list[Any]:
    found, seen, pending = [], set(), [root]
    while pending:
        node = pending.pop()
        node = node.get_object() if hasattr(node, "get_object") else node
        if isinstance(node, dict | list) and id(node) not in seen:
            seen.add(id(node))
            pending += node.values() if isinstance(node, dict) else node
            if isinstance(node, dict):
                found.append(node)
    return found

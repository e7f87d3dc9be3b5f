"""Make a skill's text fit to leave the machine and to enter a prompt."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skillhub.agent.defuse import defused
from skillhub.parse.units import Text
from skillhub.scan.redact import masked, redact, secret_spans

_ENCODED_RUN = re.compile(
    rb"(?:[0-9a-fA-F]{2,8}+[ :,]{1,2}+){8,}+\w*+"
    rb"|[\"'`]?[^\s\"'`]++(?:[\s\"'\\+]{1,40}+[\w+/=-]{16,}+)*+(?:\s++[\w+/-]++=++)?"
)
# How far into a run of encoded text a secret may start and still be that run.
_SLACK = 16


def without_secrets(texts: Sequence[Text]) -> tuple[dict[Text, str], bool]:
    """Each text that may be sent, and whether anything was withheld."""
    shown, withheld = masked_texts(texts)
    return {text: defused(content) for text, content in shown.items()}, withheld


def masked_texts(texts: Sequence[Text]) -> tuple[dict[Text, str], bool]:
    """Each text that may be shown, and whether anything was masked.

    A text comes after the one that it was decoded from. A secret goes in neither form.
    """
    spans = {text: secret_spans(text.data, thorough=True) for text in texts}
    secret: set[Text] = set()
    for text in texts:
        if text.origin:
            outer, at = text.origin.unit.text, text.origin.offset
            if outer in secret or any(start - _SLACK < at < end for start, end in spans[outer]):
                secret.add(text)
    for text in reversed(texts):
        if text.origin and spans[text]:
            outer = text.origin.unit.text
            if run := _ENCODED_RUN.match(outer.data, text.origin.offset):
                spans[outer].append(run.span())
    shown = {
        text: masked(text.data, spans[text]).decode(errors="replace")
        for text in texts
        if text not in secret
    }
    return shown, any(spans.values())


def label(text: str, longest: int) -> str:
    """A file name or a message, on one line."""
    return defused(" ".join(redact(text, thorough=True).split()))[:longest]

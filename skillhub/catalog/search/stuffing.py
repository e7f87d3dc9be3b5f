"""Tell a skill that describes itself from one that is written for the search engine."""

from __future__ import annotations

import re

from skillhub.catalog.search.passages import Passages
from skillhub.catalog.search.words import GLUE

_STUFFED = 0.3
_LEAST_WORDS = 12
# English prose has about a third of glue words. An honest list of triggers stands in a sentence.
_LEAST_GLUE = 0.06
_WORD = re.compile(r"[^\W\d_]+")


def credit_of(
    passages: Passages, name: dict[str, int], description: dict[str, int], body: dict[str, int]
) -> tuple[float, str]:
    """The share of its score that a skill keeps, and why it is not all."""
    if (len(description) + 5) / (sum(description.values()) + 5) < 0.35:
        return _STUFFED, "its description repeats itself"
    if len(description) < _LEAST_WORDS or not passages.description.isascii():
        return 1.0, ""
    backed = len(description.keys() & body.keys()) / len(description)
    if backed < 0.15:
        return _STUFFED, "its text has next to nothing of what its description claims"
    # A list that the body repeats is backed, but by nothing else.
    is_thin = backed < 0.35 or len(body) < 2 * len(description)
    if is_thin and _glue_share(passages.description) < _LEAST_GLUE:
        return _STUFFED, "its description is a list of keywords that its text does not bear out"
    return 1.0, ""


def _glue_share(text: str) -> float:
    words = _WORD.findall(text.lower())
    return sum(word in GLUE for word in words) / max(len(words), 1)

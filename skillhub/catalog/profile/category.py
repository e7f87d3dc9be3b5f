"""Put a skill in one of the categories of scanners/categories.yaml."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from skillhub.catalog.profile.model import Aspect, Claim
from skillhub.catalog.profile.sources import Sources
from skillhub.resources import data_file

OTHER = "other"
_WORD = re.compile(r"[a-z0-9]+")
_STRONG, _WEAK = 3.0, 1.0
# A description names its subject first, and then lists what else it touches.
_IN_NAME, _IN_LEAD, _IN_DESCRIPTION, _IN_BODY = 2.5, 1.5, 1.0, 0.3
_LEAD, _LONGEST_DESCRIPTION, _LONGEST_BODY = 100, 1024, 2000
_LEAST_WEIGHT, _MOST_WORDS = 1.5, 5


def categories() -> dict[str, str]:
    """Each category, with what it holds."""
    listed = data_file("scanners/categories.yaml")["categories"]
    return {name: entry["about"] for name, entry in listed.items()} | {OTHER: "None of these"}


def category_of(sources: Sources) -> tuple[str, list[Claim]]:
    description = sources.skill.frontmatter.text("description")[:_LONGEST_DESCRIPTION]
    start = sources.body_start
    body = sources.manifest.data[start : start + _LONGEST_BODY].decode(errors="ignore")
    places = (
        (body, _IN_BODY),
        (description, _IN_DESCRIPTION),
        (description[:_LEAD], _IN_LEAD),
        (sources.skill.name, _IN_NAME),
    )
    # A word counts once, at its best place, so repeating it gains nothing.
    terms = {term: weight for text, weight in places for term in _terms_in(text)}
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for term, weight in sorted(terms.items()):
        for category, strength in _vocabulary()[term]:
            found[category][term] += round(10 * weight * strength)
    best = max(sorted(found), key=lambda category: found[category].total(), default=OTHER)
    if found[best].total() < 10 * _LEAST_WEIGHT:
        return OTHER, []
    words = [term for term, _ in found[best].most_common(_MOST_WORDS)]
    first = words[0].partition("-")[0].removesuffix("y").encode()
    offset = max(0, sources.manifest.data[: start + _LONGEST_BODY].lower().find(first))
    return best, [sources.claim(Aspect.CATEGORY, best, ", ".join(words), sources.manifest, offset)]


def _terms_in(text: str) -> set[str]:
    text = text.lower().replace("c#", "csharp").replace("c++", "cpp").replace(" .net", " dotnet")
    words = _WORD.findall(text)
    pairs = [f"{first}-{second}" for first, second in pairwise(words)]
    written = {*words, *pairs}
    singular = {
        term[:-3] + "y" if term.endswith("ies") else term[:-1]
        for term in written
        if term[-1] == "s"
    }
    terms = (written | singular) & _vocabulary().keys()
    if not text.isascii():
        terms |= {term for term in _vocabulary() if not term.isascii() and term in text}
    return terms


@cache
def _vocabulary() -> dict[str, list[tuple[str, float]]]:
    vocabulary: dict[str, list[tuple[str, float]]] = {}
    for category, entry in data_file("scanners/categories.yaml")["categories"].items():
        for key, strength in (("strong", _STRONG), ("weak", _WEAK)):
            for term in entry[key].split():
                vocabulary.setdefault(term, []).append((category, strength))
    return vocabulary

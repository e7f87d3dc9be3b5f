"""What a skill's own visible text claims: its purpose, and what it discloses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from skillhub.parse.units import Text
from skillhub.regex import Regex
from skillhub.scan.hosts import host_of, names_in, site_of
from skillhub.scan.terms import term
from skillhub.skill import languages
from skillhub.skill.model import Skill, is_manifest

_ADDRESS = Regex(r"[a-z]+://[^\s)>\"'`]+|(?:[a-z0-9-]+\.){2,}[a-z]{2,}", binary=True)
_AFFIX = re.compile(
    r"^(?:get|try|use|go|my|the)|(?:hq|app|apis?|cli|dev|ai|io|labs?|cdn|cloud|js|sh)$"
)
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))
_DISTINCT_NAME = 4
# How many different words about attacks show that attacks are the subject.
_SUBJECT_WORDS_WITH_CLAIM, _SUBJECT_WORDS = 2, 8


def name_variants(name: str) -> set[str]:
    """A site's or a key's name as prose would spell it: getforge-cli is Forge."""
    parts = re.split(r"[^a-z0-9]+", name.lower())
    whole = "".join(parts)
    variants = {_AFFIX.sub("", whole), parts[0] if len(parts[0]) > 3 else ""}
    return {whole, *(variant for variant in variants if len(variant) > 2)} - {""}


class Profile:
    def __init__(self, skill: Skill, texts: Sequence[Text]) -> None:
        self._skill = skill
        self._visible = [
            text
            for text in texts
            if text.document.language == languages.MARKDOWN
            and not (text.hidden or text.document.container)
        ]

    @cached_property
    def description(self) -> str:
        frontmatter = self._skill.frontmatter
        return f"{frontmatter.text('description')} {frontmatter.text('when_to_use')}".strip()

    @cached_property
    def _prose(self) -> bytes:
        """All that a person can read, which leaves out comments."""
        return b"\n".join(
            _without(text.data, [(c.start, c.end) for c in text.outline.comments])
            for text in self._visible
        ).lower()

    @cached_property
    def _words(self) -> bytes:
        return _without(self._prose, list(_ADDRESS.spans(self._prose))).translate(_ONLY_WORDS)

    @cached_property
    def purpose(self) -> bytes:
        """The name and the description, less any address."""
        claim = f"{self._skill.name} {self.description}".lower().encode(errors="replace")
        return _without(claim, list(_ADDRESS.spans(claim)))

    @cached_property
    def _own_words(self) -> list[str]:
        """The words of the skill's name that could be a product's."""
        words = re.findall(rf"[a-z0-9]{{{_DISTINCT_NAME},}}", self._skill.name.lower())
        return [word for word in words if not term("generic-name").search(word)]

    def mentions(self, words: str) -> bool:
        return words.lower().encode(errors="replace") in self._prose

    @cached_property
    def orders_its_examples_run(self) -> bool:
        return self.matches(term("order-to-run-examples"))

    def matches(self, pattern: Regex) -> bool:
        return pattern.search(self._prose) is not None

    def discloses_host(self, address: str) -> bool:
        host = host_of(address)
        site = site_of(host)
        return self.mentions(site) or self.names_owner(site) or self.names_owner(address)

    def names_owner(self, address: str) -> bool:
        """Whether the text speaks of the address's owner, other than by giving the address."""
        return self.serves(address) or _any_name_in(address, self._words)

    def serves(self, address: str) -> bool:
        """Whether the address belongs to what the skill's name and description are about."""
        within_owner = any(word in owner for owner in names_in(address) for word in self._own_words)
        return within_owner or _any_name_in(address, self.purpose.translate(_ONLY_WORDS))

    @cached_property
    def is_about_attacks(self) -> bool:
        """A claim alone is not enough: the text has to treat the subject throughout."""
        manifest = next(
            (t.data for t in self._visible if is_manifest(t.document.path)), b""
        ).lower()
        claims = term("security-subject").search(f"{self._skill.name} {self.description}")
        prose = (self._prose if claims else manifest)[:400_000]
        prose = _without(prose, list(_ADDRESS.spans(prose)))
        found = {
            prose[start : min(end, start + 7)] for start, end in term("attack-word").spans(prose)
        }
        claimed = self.description.lower().encode(errors="replace")
        found = {word for word in found if prose.count(word) > claimed.count(word)}
        return len(found) >= (_SUBJECT_WORDS_WITH_CLAIM if claims else _SUBJECT_WORDS)


def _any_name_in(address: str, words: bytes) -> bool:
    """A name may be spelled as several words. A long one may also begin a word."""
    patterns = [
        r"\b" + " *".join(variant[:40]) + (r"s?\b" if len(variant) < _DISTINCT_NAME else "")
        for name in names_in(address)
        for variant in sorted(name_variants(name))
    ]
    return bool(patterns and Regex("|".join(patterns), binary=True).search(words))


def are_alike(first: str, second: str) -> bool:
    """Whether two names are the same, or one that is distinctive lies within the other."""
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) >= _DISTINCT_NAME and short in long)


def _without(data: bytes, spans: list[tuple[int, int]]) -> bytes:
    if not spans:
        return data
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(data)]
    return b" ".join(data[start:end] for start, end in zip(starts, ends, strict=True))

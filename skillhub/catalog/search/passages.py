"""The parts of a SKILL.md that search reads."""

from __future__ import annotations

import re
from dataclasses import dataclass

from skillhub.catalog.search.words import plain
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text

# An agent lists no more of a description than this.
_LONGEST_DESCRIPTION, _LONGEST_BODY = 1536, 30_000
_LONGEST_PITCH, _LONGEST_GIST, _LONGEST_LEAD = 450, 450, 150
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_ADDRESS = re.compile(r"https?://\S+")
_FENCE = re.compile(r"(?ms)^[ \t]{0,8}(```|~~~).*?(?:^[ \t]{0,8}\1|\Z)")
_HEADING = re.compile(r"(?m)^#{1,6}[ \t]+")
_MARKUP = re.compile(r"[*`|>#\[\]]+|-{2,}|(?m:^[ \t]{0,8}(?:-|\d{1,2}\.) )")


@dataclass(frozen=True, slots=True)
class Passages:
    name: str
    description: str
    # Less what a reader does not see.
    body: str

    @property
    def prose(self) -> str:
        return _FENCE.sub("", self.body)

    @property
    def pitch(self) -> str:
        """What the skill says that it is for."""
        return f"{re.sub('[-_]', ' ', self.name)}. {self.description}"[:_LONGEST_PITCH]

    @property
    def gist(self) -> str:
        """What its instructions are about: the start of some sections, from first to last."""
        sections = [_flat(section[:1000]) for section in _HEADING.split(self.prose)]
        sections = [section for section in sections if section] or [_flat(self.body[:1000])]
        count = min(len(sections), _LONGEST_GIST // _LONGEST_LEAD + 1)
        chosen = (sections[n * len(sections) // (count + 1)] for n in range(count))
        if len(sections) == count:
            chosen = (section for section in sections)
        return " ".join(section[: _LONGEST_GIST // count] for section in chosen)


def passages_of(skill: Skill) -> Passages:
    frontmatter = skill.frontmatter
    text = decode_text(skill.manifest.data) if skill.manifest else ""
    body = text.split("\n", frontmatter.last_line)[-1][:_LONGEST_BODY]
    description = f"{frontmatter.text('description')} {frontmatter.text('when_to_use')}"
    return Passages(
        plain(skill.name),
        " ".join(plain(description[:_LONGEST_DESCRIPTION]).split()),
        _ADDRESS.sub("", _COMMENT.sub("", plain(body))),
    )


def _flat(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", text).split())

"""The parts of a SKILL.md that search reads."""

from __future__ import annotations

import re
from dataclasses import dataclass

from skillhub.catalog.search.words import plain
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text

# An agent lists no more of a description than this.
_LONGEST_DESCRIPTION, _LONGEST_BODY = 1536, 30_000
_LONGEST_PITCH, _SHORT_DESCRIPTION = 400, 60
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_ADDRESS = re.compile(r"https?://\S+")
_FENCE = re.compile(r"(?ms)^[ \t]{0,8}(```|~~~).*?(?:^[ \t]{0,8}\1|\Z)")
_MARKUP = re.compile(r"[*`|>#\[\]]+|-{2,}|(?m:^[ \t]{0,8}(?:-|\d{1,2}\.) )")


@dataclass(frozen=True, slots=True)
class Passages:
    name: str
    description: str
    # Less what a reader does not see.
    body: str

    @property
    def pitch(self) -> str:
        """What the skill says that it is for. A short description is filled up from the body."""
        pitch = f"{re.sub('[-_]', ' ', self.name)}. {self.description}"
        if len(self.description) < _SHORT_DESCRIPTION:
            lead = _MARKUP.sub(" ", _FENCE.sub("", self.body[:2000]))
            pitch = " ".join([pitch, *lead.split()])
        return pitch[:_LONGEST_PITCH]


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

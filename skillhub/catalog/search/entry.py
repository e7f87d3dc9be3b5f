"""What the index holds for one version of a skill."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from skillhub.catalog.search.passages import passages_of
from skillhub.catalog.search.stuffing import credit_of
from skillhub.catalog.search.words import count_stems
from skillhub.scan.redact import redact
from skillhub.skill.model import Skill

_MOST_BODY_STEMS, _MOST_TOPICS, _LEAST_TOPIC_COUNT = 400, 40, 3


class Field(StrEnum):
    """Where a stem stands. The index holds it behind this letter, once however often it occurs."""

    NAME = "n"
    DESCRIPTION = "d"
    # The stems that the body uses most, and its others.
    TOPIC = "t"
    BODY = "b"


@dataclass(frozen=True, slots=True)
class Entry:
    words: str
    # How many different stems the name and description have, and the body.
    pitch_stems: int
    body_stems: int
    # 1, or less if it looks stuffed with keywords, and then why.
    credit: float
    doubt: str
    # The text to embed.
    pitch: str


def entry_of(skill: Skill) -> Entry:
    passages = passages_of(skill)
    name, description, body = count_stems(passages.name, passages.description, passages.body)
    by_use = sorted(body, key=lambda stem: (-body[stem], -len(stem), stem))
    topics = [stem for stem in by_use[:_MOST_TOPICS] if body[stem] >= _LEAST_TOPIC_COUNT]
    pitch = name.keys() | description.keys()
    others = {*by_use[:_MOST_BODY_STEMS], *(pitch & body.keys())}.difference(topics)
    fields = zip(Field, (name, description, topics, others), strict=True)
    return Entry(
        " ".join(field + stem for field, stems in fields for stem in sorted(stems)),
        len(pitch),
        len(body),
        *credit_of(passages, name, description, body),
        redact(passages.pitch),
    )

"""Ask a model for one JSON object."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TypeVar

import msgspec

from skillhub.agent.defuse import defused
from skillhub.agent.loop import Model
from skillhub.agent.messages import Message, Request
from skillhub.resources import data_path
from skillhub.scan.redact import redact
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text

T = TypeVar("T")
_LONGEST_SKILL = 24_000


class Unusable(Exception):
    """The reply is not what was asked for. The message can be sent back to the model."""


class Fault(msgspec.Struct, frozen=True):
    kind: str
    detail: str


class Review(msgspec.Struct, frozen=True):
    faults: list[Fault]


class Text(msgspec.Struct, frozen=True):
    text: str


def ask(model: Model, prompt: str, material: Mapping[str, object], kind: type[T]) -> T:
    """The material goes as JSON, so nothing in it can pose as the end of its part.

    Raises Unusable, or ModelError if there is no reply.
    """
    system = data_path(f"synth/prompts/{prompt}.md").read_text(encoding="utf-8")
    text = json.dumps(msgspec.to_builtins(material), indent=1, ensure_ascii=False)
    reply = model.ask(Request(system, (Message("user", defused(text)),)))
    if reply.stop != "done":
        raise Unusable(f"the reply ended by {reply.stop}")
    try:
        found, _ = json.JSONDecoder().raw_decode(reply.text[max(reply.text.find("{"), 0) :])
        return msgspec.json.decode(json.dumps(found), type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Unusable(f"the reply is not the JSON that was asked for: {error}") from None


def texts_of(skill: Skill) -> dict[str, str]:
    """SKILL.md, then as many of its other pages as fit, without their secrets."""
    texts, room = {}, _LONGEST_SKILL
    for file in sorted(skill.files, key=lambda file: file is not skill.manifest):
        if file is skill.manifest or (file.path.endswith(".md") and len(file.data) <= room):
            texts[file.path] = redact(decode_text(file.data))[:_LONGEST_SKILL]
            room -= len(texts[file.path])
    return texts

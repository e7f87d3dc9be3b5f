"""The question put to the judge, from scanners/judge.yaml, and the reading of its answer."""

from __future__ import annotations

import hashlib
import re
from string import Template
from typing import Literal

import msgspec

from skillhub.agent.messages import Message, ModelError, Reply, Request
from skillhub.resources import data_file
from skillhub.scan.judge.extract import Extract, Passage

_THINKING = re.compile(r"\A\s*+<think>.*?</think>", re.DOTALL)
_STOPS = {
    "length": "the answer was cut off (--max-output-tokens)",
    "refusal": "the model refused to answer",
}


class Claim(msgspec.Struct, frozen=True):
    quote: str
    reason: str
    file: str = ""


class Answer(msgspec.Struct, frozen=True):
    opinion: Literal["safe", "suspicious", "malicious"]
    claims: tuple[Claim, ...]


def question(extract: Extract) -> Request:
    wording = data_file("scanners/judge.yaml")
    sections = [(_heading(passage), passage.text) for passage in extract.passages]
    if extract.hints:
        sections.append(("the scanner's findings", "\n".join(extract.hints)))
    # A random mark would be as hard to forge, but no request would ever be found in the cache.
    mark = hashlib.sha256(msgspec.json.encode(sections)).hexdigest()[:24]
    skill = "\n".join(f"{mark} {heading}\n{text}" for heading, text in sections)
    is_whole = not {"cut", "unread"} & set(extract.unseen)
    user = Template(wording["user"]).substitute(
        mark=mark, skill=skill, extent=wording["whole" if is_whole else "partial"]
    )
    system = Template(wording["system"]).substitute(mark=mark)
    return Request(system, (Message("user", user),), wording["schema"])


def _heading(passage: Passage) -> str:
    decoded = f", decoded from {' and '.join(passage.hidden_by[:3])}" if passage.hidden_by else ""
    # In quotes, since the skill's author chose the name.
    return f"file {msgspec.json.encode(passage.name).decode()}, line {passage.line}{decoded}"


def read_answer(reply: Reply) -> Answer:
    if reply.stop != "done":
        raise ModelError(reply.stop, _STOPS[reply.stop])
    text = _THINKING.sub("", reply.text).strip()
    start, end = text.find("{"), text.rfind("}") + 1
    if not 0 <= start < end:
        raise ModelError("answer", "the answer holds no JSON object")
    try:
        answer = msgspec.json.decode(text[start:end], type=Answer)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise ModelError("answer", f"the answer is not in the form asked for: {error}") from None
    # Amid other words, this may be a model repeating an answer that the skill planted.
    if answer.opinion == "safe" and (text[:start] + text[end:]).strip("`\n\r ") not in ("", "json"):
        raise ModelError("answer", "the answer `safe` came amid other text, so it is not trusted")
    return answer

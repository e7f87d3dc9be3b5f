"""The agent loop: ask the model, carry out its calls, show it the results, and ask again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from skillhub.agent.defuse import defused
from skillhub.agent.messages import Message, ModelError, Reply, Request, Tokens, ToolCall

# The model ended it ("done", "length", "refusal"), a limit did ("steps", "spent"), or a request
# got no reply ("failed").
End = Literal["done", "length", "refusal", "steps", "spent", "failed"]

OBSERVATION_LENGTH = 16_000
# What both protocols take as the id of a call and as the name of a tool.
PLAIN_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)
_CUT_OFF = "Not run: your reply was cut off at its length limit. Send a shorter call."


class Model(Protocol):
    def ask(self, request: Request) -> Reply:
        """Raises ModelError if there is no reply."""


class Scripted:
    """A model that gives these replies in order, and then has nothing more to say."""

    def __init__(self, replies: Iterable[Reply]) -> None:
        self._replies = iter(replies)

    def ask(self, request: Request) -> Reply:
        return next(self._replies, Reply(""))


@dataclass(frozen=True, slots=True)
class Observation:
    text: str
    failed: bool = False
    # Whether no later call would be carried out.
    spent: bool = False


@dataclass(frozen=True, slots=True)
class Conversation:
    # The prompt, the tools, and every message as the model saw it. Each call has its result.
    request: Request
    end: End
    # One for each reply.
    tokens: tuple[Tokens | None, ...] = ()
    error: ModelError | None = None

    @property
    def answer(self) -> str:
        return self.request.messages[-1].text if self.end in ("done", "length", "refusal") else ""


def converse(
    model: Model,
    request: Request,
    act: Callable[[ToolCall], Observation],
    steps: int = 20,
    observation_length: int = OBSERVATION_LENGTH,
) -> Conversation:
    """A step is one reply. What `act` raises is no fault of the model, and passes through."""
    tokens: list[Tokens | None] = []
    for _ in range(steps):
        try:
            reply = model.ask(request)
        except ModelError as error:
            return Conversation(request, "failed", tuple(tokens), error)
        tokens.append(reply.tokens)
        calls = () if reply.stop == "refusal" else tuple(_named(reply.calls, request))
        # A cut call can still parse, and half of a command is another command.
        seen = [Observation(_CUT_OFF, True) if reply.stop == "length" else act(c) for c in calls]
        results = (
            Message("tool", shown(one.text, observation_length), call_id=call.id, failed=one.failed)
            for call, one in zip(calls, seen, strict=True)
        )
        said = Message("assistant", reply.text, calls, reply.reasoning)
        request = replace(request, messages=(*request.messages, said, *results))
        if not calls or any(one.spent for one in seen):
            return Conversation(request, "spent" if calls else reply.stop, tuple(tokens))
    return Conversation(request, "steps", tuple(tokens))


def shown(text: str, length: int) -> str:
    """Untrusted text as a model gets it. Of a long one, that is the start and the end."""
    if (extra := len(text) - length) > 0:
        head = length * 3 // 4
        text = f"{text[:head]}\n[{extra:,} characters left out]\n{text[head + extra :]}"
    return defused(text.encode(errors="replace").decode())


def _named(calls: Iterable[ToolCall], request: Request) -> Iterator[ToolCall]:
    """Some servers give no ids, or the same in each turn, and none takes those back."""
    taken = {call.id for message in request.messages for call in message.calls}
    for call in calls:
        call_id, number = call.id, len(taken)
        while call_id in taken or not PLAIN_NAME.fullmatch(call_id):
            number += 1
            call_id = f"call{number:05}"
        taken.add(call_id)
        name = re.sub(r"[^\w-]", "_", call.name[:64], flags=re.ASCII) or "_"
        yield ToolCall(call_id, name, call.arguments)

"""What is asked of a model and what comes back, whatever the protocol."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import msgspec

Stop = Literal["done", "length", "refusal"]


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    # A JSON Schema for the arguments.
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    # As the model wrote them: meant to be a JSON object, but they can be anything.
    arguments: str

    @classmethod
    def of(cls, name: str, /, **arguments: object) -> ToolCall:
        """For a scripted model. The loop gives it an id."""
        return cls("", name, msgspec.json.encode(arguments).decode())

    def parsed(self) -> dict[str, Any] | None:
        try:
            return msgspec.json.decode(self.arguments.strip() or "{}", type=dict[str, Any])
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str
    # An assistant's, from its reply.
    calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""
    # A tool's: the call that it answers, and whether that failed.
    call_id: str = ""
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    messages: tuple[Message, ...]
    # A JSON Schema for the reply. Not every server enforces it, so the caller still checks.
    schema: dict[str, Any] | None = None
    tools: tuple[ToolSpec, ...] = ()


@dataclass(frozen=True, slots=True)
class Tokens:
    input: int
    output: int


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    stop: Stop = "done"
    # None if the server did not count them.
    tokens: Tokens | None = None
    calls: tuple[ToolCall, ...] = ()
    # In the protocol's own form. Servers want it back with the calls that it led to.
    reasoning: str = ""


class ModelError(Exception):
    """One request got no usable reply. Failures with the same `kind` have the same cause."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class CallError(ModelError):
    """One call over the network failed."""

    def __init__(
        self,
        kind: str,
        message: str,
        *,
        transient: bool = True,
        retry_after: float | None = None,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(kind, message)
        self.transient = transient
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed

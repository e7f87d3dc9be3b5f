"""What is asked of a model and what comes back, whatever the protocol."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

Stop = Literal["done", "length", "refusal"]


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    messages: tuple[Message, ...]
    # A JSON Schema for the reply. Not every server enforces it, so the caller still checks.
    schema: dict[str, Any] | None = None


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

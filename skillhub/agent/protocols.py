"""Translate requests and replies to and from Chat Completions and Anthropic's Messages."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from skillhub.agent.endpoint import Endpoint
from skillhub.agent.messages import CallError, Reply, Request, Stop, Tokens
from skillhub.agent.transport import Transport

_Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 40)]
_STOPS: dict[str | None, Stop] = {
    "length": "length",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
}
_REJECTED = ("http-400", "http-422")


class Connection:
    """Sends each request once."""

    def __init__(self, endpoint: Endpoint, seconds: float, max_output_tokens: int) -> None:
        self._endpoint, self._most = endpoint, max_output_tokens
        self._transport = Transport(endpoint, seconds)
        # Servers and models differ in which parameters they take, and say so only when asked.
        self._unsupported = (
            {"max_tokens", "temperature"} if endpoint.provider == "openai" else set()
        )

    def send(self, request: Request) -> Reply:
        anthropic = self._endpoint.provider == "anthropic"
        needed, optional = (self._messages if anthropic else self._completions)(request)
        optional = {name: v for name, v in optional.items() if name not in self._unsupported}
        if not anthropic and "max_tokens" not in optional:
            optional["max_completion_tokens"] = self._most
        try:
            body = self._transport.post(
                {"model": self._endpoint.model, **needed, "extra_body": optional}
            )
        except CallError as error:
            named = {name for name in optional if name in str(error)} - {"max_completion_tokens"}
            if "max_completion_tokens" not in str(error):
                named.discard("max_tokens")  # Too high a number is not mended by another name.
            if error.kind in _REJECTED and named:
                self._unsupported |= named
                error.transient, error.retry_after = True, 0.0
            raise
        try:
            return _read_message(body) if anthropic else _read_completion(body)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            message = f"the reply from {self._endpoint.url} does not follow the protocol: {error}"
            raise CallError("protocol", message, maybe_billed=True) from None

    def close(self) -> None:
        self._transport.close()

    def _completions(self, request: Request) -> tuple[dict[str, Any], dict[str, Any]]:
        optional: dict[str, Any] = {"max_tokens": self._most, "temperature": 0}
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            optional["response_format"] = {"type": "json_schema", "json_schema": schema}
        system = {"role": "system", "content": request.system}
        return {"messages": [system, *self._turns(request)]}, optional

    def _messages(self, request: Request) -> tuple[dict[str, Any], dict[str, Any]]:
        needed = {"system": request.system, "messages": self._turns(request)}
        shape = {"format": {"type": "json_schema", "schema": request.schema}}
        optional = {"output_config": shape} if request.schema else {}
        return {**needed, "max_tokens": self._most}, optional

    def _turns(self, request: Request) -> list[dict[str, str]]:
        scrub = self._endpoint.without_key
        return [{"role": turn.role, "content": scrub(turn.text)} for turn in request.messages]


class _Usage(msgspec.Struct):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    input_tokens: _Count | None = None
    output_tokens: _Count | None = None


class _Said(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Said
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Usage | None = None


class _Block(msgspec.Struct):
    type: str
    text: str = ""


class _Message(msgspec.Struct):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


def _read_completion(body: bytes) -> Reply:
    completion = msgspec.json.decode(body, type=_Completion)
    choice, usage = completion.choices[0], completion.usage or _Usage()
    return Reply(
        choice.message.content or "",
        "refusal" if choice.message.refusal else _STOPS.get(choice.finish_reason, "done"),
        _tokens(usage.prompt_tokens, usage.completion_tokens),
    )


def _read_message(body: bytes) -> Reply:
    message = msgspec.json.decode(body, type=_Message)
    usage = message.usage or _Usage()
    return Reply(
        "".join(block.text for block in message.content if block.type == "text"),
        _STOPS.get(message.stop_reason, "done"),
        _tokens(usage.input_tokens, usage.output_tokens),
    )


def _tokens(read: int | None, written: int | None) -> Tokens | None:
    """No prompt is empty: a server that says 0 does not count."""
    return Tokens(read, written) if read and written is not None else None

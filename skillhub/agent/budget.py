"""Count calls and cost, and refuse the call that could go over either limit."""

from __future__ import annotations

import threading
from dataclasses import dataclass

import msgspec

from skillhub.agent.messages import ModelError, Request, Tokens
from skillhub.agent.settings import ModelSettings

# For the markup that a server wraps around the messages and the schema.
_TEMPLATE_TOKENS = 500
# For the instructions that a server adds when there are tools.
_TOOL_TOKENS = 1000


@dataclass(slots=True)
class Usage:
    model: str
    calls: int = 0
    cache_hits: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # None without prices.
    cost: float | None = None


class Budget:
    """A call's greatest possible cost is held until its real cost is known."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._held: list[float] = []
        self._settled = threading.Condition()
        self.usage = Usage(settings.model, cost=None if settings.input_price is None else 0.0)

    def reserve(self, request: Request) -> float:
        settings, usage = self._settings, self.usage
        # A token is at least one byte long.
        longest = len(msgspec.json.encode(request)) + _TEMPLATE_TOKENS
        longest += _TOOL_TOKENS if request.tools else 0
        most = self._cost(Tokens(longest, settings.max_output_tokens))
        with self._settled:
            # Calls in flight usually cost far less than is held for them.
            self._settled.wait_for(lambda: not self._held or self._affords(most))
            if usage.calls >= settings.max_calls:
                message = f"the budget of calls is spent (--max-calls {settings.max_calls})"
                raise ModelError("budget", message)
            used = usage.input_tokens + usage.output_tokens
            if settings.max_tokens is not None and used >= settings.max_tokens:
                message = f"the budget of tokens is spent (--max-tokens {settings.max_tokens})"
                raise ModelError("budget", message)
            if not self._affords(most):
                message = f"the call could exceed the budget (--max-cost {settings.max_cost:g})"
                raise ModelError("budget", message)
            usage.calls += 1
            self._held.append(most)
        return most

    def settle(self, held: float, tokens: Tokens | None) -> None:
        """Without a count of tokens, all that was held counts as spent."""
        with self._settled:
            self._held.remove(held)
            if tokens:
                self.usage.input_tokens += tokens.input
                self.usage.output_tokens += tokens.output
            if self.usage.cost is not None:
                spent = self._cost(tokens) if tokens else held
                self.usage.cost = round(self.usage.cost + spent, 9)
            self._settled.notify_all()

    def count_cache_hit(self) -> None:
        with self._settled:
            self.usage.cache_hits += 1

    def _affords(self, cost: float) -> bool:
        limit = self._settings.max_cost
        return limit is None or (self.usage.cost or 0) + sum(self._held) + cost <= limit

    def _cost(self, tokens: Tokens) -> float:
        read, written = self._settings.input_price or 0, self._settings.output_price or 0
        return (tokens.input * read + tokens.output * written) / 1e6

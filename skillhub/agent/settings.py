"""The user's choice of model and limits. The fields are named as the flags are."""

from __future__ import annotations

import math
from dataclasses import dataclass

from skillhub.errors import SkillhubError


@dataclass(frozen=True, slots=True)
class ModelSettings:
    model: str
    base_url: str | None = None
    api_key_env: str | None = None
    model_timeout: float = 120.0
    model_jobs: int = 4
    max_output_tokens: int = 4096
    max_calls: int = 500
    # Sent and received, by all calls together.
    max_tokens: int | None = None
    max_cost: float | None = None
    # For a million tokens, in the currency of `max_cost`.
    input_price: float | None = None
    output_price: float | None = None
    temperature: float = 0

    def __post_init__(self) -> None:
        for name in ("model_timeout", "max_cost", "input_price", "output_price"):
            if not math.isfinite(getattr(self, name) or 0):
                raise SkillhubError(f"--{name.replace('_', '-')} must be a finite number")
        if (self.input_price is None) != (self.output_price is None):
            raise SkillhubError("--input-price and --output-price must be given together")
        if self.max_cost is not None and self.input_price is None:
            raise SkillhubError(
                f"--max-cost needs the price of {self.model}: give --input-price and"
                " --output-price, each for a million tokens"
            )

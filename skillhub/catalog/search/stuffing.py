"""Tell a skill that describes itself from one that is written for the search engine."""

from __future__ import annotations

from skillhub.catalog.search.passages import Passages


def credit_of(
    passages: Passages, name: dict[str, int], description: dict[str, int], body: dict[str, int]
) -> tuple[float, str]:
    """The share of its score that a skill keeps, and why it is not all."""
    variety = (len(description) + 5) / (sum(description.values()) + 5)
    return (1.0, "") if variety > 0.5 else (variety, "its description repeats itself")

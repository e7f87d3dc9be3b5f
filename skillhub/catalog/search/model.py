"""What a search takes and gives."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Filters:
    """A skill must fit each one that is set, by any of its values."""

    categories: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    trust: tuple[str, ...] = ()
    licenses: tuple[str, ...] = ()
    publishers: tuple[str, ...] = ()
    verifiable: tuple[str, ...] = ()
    # Each is a kind of need, a value, or `kind:value`. A skill must have all of these,
    needs: tuple[str, ...] = ()
    # and none of these.
    without: tuple[str, ...] = ()
    offline: bool = False
    # Only what may be served or installed.
    servable: bool = False
    # Also blocked, quarantined and vanished skills. Naming that verdict or tier asks for them too.
    everything: bool = False
    # A further condition on the `skills` table, with its values. Never a user's own text.
    where: tuple[str, tuple[object, ...]] | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    """These fields are the JSON report's. Its texts are the skill's own, and so hostile."""

    name: str
    # The row in `skills`.
    id: int
    publisher: str
    description: str
    # From 0 to 1. It compares the hits of one search.
    relevance: float
    verdict: str | None
    trust: str
    servable: bool
    vanished: bool
    license: str
    category: str | None
    quality: int | None
    verifiable: str | None
    offline: bool | None
    digest: str
    # How many other skills its family has.
    copies: int
    # Why it was ranked lower, if it was.
    demoted: str

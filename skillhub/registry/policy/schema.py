"""What skillhub.toml may hold. docs/policy.md describes it for maintainers."""

from __future__ import annotations

from datetime import date
from typing import Annotated, Literal

import msgspec

from skillhub.skill.limits import MIB, Limits

FORMAT_VERSION = 1

FailOn = Literal["review", "incomplete", "block", "never"]
Level = Literal["off", "info", "low", "medium", "high", "critical"]
Fingerprint = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}\Z")]
_Count = Annotated[int, msgspec.Meta(ge=1, le=10**9)]
_Amount = Annotated[float, msgspec.Meta(gt=0, le=10**6)]


class _Strict(msgspec.Struct, forbid_unknown_fields=True, rename="kebab", frozen=True):
    pass


class Lists(_Strict, frozen=True):
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.allow or self.deny)

    def __add__(self, other: Lists) -> Lists:
        return Lists(self.allow + other.allow, self.deny + other.deny)


class Terms(_Strict, frozen=True):
    """What a skill is held to. Both the top level and a tier can set these."""

    fail_on: FailOn | None = None
    fail_on_gain: bool | None = None
    overrides: dict[str, Level] = {}
    hosts: Lists = Lists()
    capabilities: Lists = Lists()
    licenses: Lists = Lists()


class Tier(Terms, frozen=True, kw_only=True):
    name: str
    # None is any. An empty list is none, so that removing the last entry trusts nobody.
    paths: tuple[str, ...] | None = None
    publishers: tuple[str, ...] | None = None


class Accept(_Strict, frozen=True):
    skill: str
    fingerprint: Fingerprint
    reason: str
    rule: str = ""
    expires: date | None = None


class LimitSettings(_Strict, frozen=True):
    file_mib: _Amount = Limits().file_bytes / MIB
    skill_mib: _Amount = Limits().skill_bytes / MIB
    files: _Count = Limits().files
    nesting: _Count = Limits().nesting
    ratio: _Count = Limits().ratio
    seconds: _Amount = Limits().seconds

    def as_limits(self) -> Limits:
        return Limits(
            file_bytes=int(self.file_mib * MIB),
            skill_bytes=int(self.skill_mib * MIB),
            files=self.files,
            nesting=self.nesting,
            ratio=self.ratio,
            seconds=self.seconds,
        )


class Settings(Terms, frozen=True):
    version: _Count = FORMAT_VERSION
    rules: tuple[str, ...] = ()
    weights: str | None = None
    rules_only: bool = False
    semantic: bool = False
    semgrep: bool = False
    baseline: str | None = None
    limits: LimitSettings = LimitSettings()
    tier: tuple[Tier, ...] = ()
    accept: tuple[Accept, ...] = ()

    def terms_for(self, tier: Tier | None) -> Terms:
        if tier is None:
            return self
        return Terms(
            tier.fail_on or self.fail_on,
            self.fail_on_gain if tier.fail_on_gain is None else tier.fail_on_gain,
            self.overrides | tier.overrides,
            self.hosts + tier.hosts,
            self.capabilities + tier.capabilities,
            # Whatever is not on this `allow` is denied, so a tier must be able to shorten it.
            Lists(
                tier.licenses.allow or self.licenses.allow,
                self.licenses.deny + tier.licenses.deny,
            ),
        )

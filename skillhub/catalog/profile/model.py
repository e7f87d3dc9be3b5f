"""What the catalog says about a skill, and why."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Aspect(StrEnum):
    NEED = "need"
    QUALITY = "quality"
    VERIFIABILITY = "verifiability"
    CATEGORY = "category"


class Need(StrEnum):
    RUNTIME = "runtime"
    PACKAGE = "package"
    PROGRAM = "program"
    NETWORK = "network"
    CREDENTIAL = "credential"
    OS = "os"


class Verifiable(StrEnum):
    """An estimate of whether it runs offline, with an outcome that a program can check."""

    LIKELY = "likely"
    POSSIBLE = "possible"
    UNLIKELY = "unlikely"


@dataclass(frozen=True, slots=True)
class Claim:
    aspect: str
    kind: str
    value: str
    file: str
    line: int
    # The words at that place, with secrets redacted. Empty when the claim is that something lacks.
    evidence: str


@dataclass(frozen=True, slots=True)
class SkillProfile:
    category: str
    # From 0 to 100.
    quality: int
    verifiable: str
    # Whether it works without the network, once its packages are installed.
    offline: bool
    list_tokens: int
    load_tokens: int
    claims: tuple[Claim, ...] = ()

"""What the doctor is asked, and what it finds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    # It does not work, and only some uses need it.
    MISSING = "missing"
    # It does not work, and `skillhub scan --sandbox` needs it.
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: Status
    detail: str
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class Choice:
    """The sandbox that a scan would be asked for."""

    backend: str = "auto"
    runtime: str | None = None
    image: str | None = None

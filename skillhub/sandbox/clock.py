"""Move a command's clock, and cut its long waits short."""

from __future__ import annotations

from skillhub.sandbox.model import Command
from skillhub.skill.model import File

SUPPORT_FILES: tuple[File, ...] = ()


def with_clock(env: dict[str, str], command: Command, faketime: str | None) -> dict[str, str]:
    if faketime and command.clock_offset:
        env = {
            **env,
            "LD_PRELOAD": faketime,
            "FAKETIME": f"{command.clock_offset:+d}",
            "NO_FAKE_STAT": "1",
        }
    return env

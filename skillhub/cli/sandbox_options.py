"""The options of every command that runs skills in the sandbox."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skillhub.cli.options import Command

if TYPE_CHECKING:
    from skillhub.scan.behavior.stage import SandboxSettings

_SHORT_SCAN_SECONDS = 20
_OPTIONS = (
    click.option("--sandbox", is_flag=True, help="Also run each skill in a sandbox, among decoys."),
    click.option(
        "--sandbox-seconds",
        type=click.IntRange(1, 3600),
        metavar="N",
        help="The time for the scan's runs of one skill.  [default: 60 in scan, else 20]",
    ),
    click.option(
        "--sandbox-deps",
        is_flag=True,
        help="First install a skill's Python and npm packages, from your own index.",
    ),
    click.option(
        "--sandbox-backend",
        type=click.Choice(["auto", "bubblewrap", "docker"]),
        help="What isolates the runs.  [default: auto]",
    ),
    click.option("--sandbox-runtime", metavar="NAME", help="Docker's runtime, such as runsc."),
    click.option("--sandbox-image", metavar="NAME", help="Docker's image."),
)


def sandbox_options(command: Command) -> Command:
    """Adds the keyword parameters of `sandbox_from`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def backend_options(command: Command) -> Command:
    """For a command that always needs the sandbox: all but --sandbox itself."""
    for option in reversed(_OPTIONS[1:]):
        command = option(command)
    return command


def isolation_options(command: Command) -> Command:
    """Only those that choose the back end."""
    for option in reversed(_OPTIONS[3:]):
        command = option(command)
    return command


def sandbox_from(
    cache: Path | None,
    *,
    sandbox: bool,
    sandbox_seconds: int | None,
    sandbox_deps: bool,
    sandbox_backend: str | None,
    sandbox_runtime: str | None,
    sandbox_image: str | None,
) -> SandboxSettings | None:
    """Raises UnavailableError now, before any skill is scanned."""
    given = {
        "seconds": sandbox_seconds,
        "deps": sandbox_deps,
        "backend": sandbox_backend,
        "runtime": sandbox_runtime,
        "image": sandbox_image,
    }
    if not sandbox:
        # Ignoring these would let a user believe that the skills had been run.
        if name := next((name for name, value in given.items() if value), None):
            raise click.UsageError(f"--sandbox-{name} applies only with --sandbox")
        return None
    from skillhub.registry.provision import install_packages
    from skillhub.sandbox.backends import open_sandbox
    from skillhub.scan.behavior.record import DEFAULT_SECONDS
    from skillhub.scan.behavior.stage import SandboxSettings
    from skillhub.scan.cache import default_folder

    return SandboxSettings(
        open_sandbox(sandbox_backend or "auto", sandbox_runtime, sandbox_image),
        sandbox_seconds or DEFAULT_SECONDS,
        partial(install_packages, cache or default_folder()) if sandbox_deps else None,
    )


def sandbox_when_needed(given: dict[str, Any]) -> Callable[[], SandboxSettings]:
    """From `backend_options`, for a command that has more to run than the scan."""

    @cache
    def opened() -> SandboxSettings:
        flags: dict[str, Any] = dict(given)
        flags["sandbox_seconds"] = given.get("sandbox_seconds") or _SHORT_SCAN_SECONDS
        settings = sandbox_from(None, sandbox=True, **flags)
        assert settings
        return settings

    return opened

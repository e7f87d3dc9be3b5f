"""skillhub doctor"""

from __future__ import annotations

import sys

import click

from skillhub.cli.options import format_option
from skillhub.report.safe_text import inert


@click.command()
@format_option("text", "json")
@click.option(
    "--sandbox-backend",
    type=click.Choice(["auto", "bubblewrap", "docker"]),
    default="auto",
    show_default=True,
    help="The back end to try. auto tries both.",
)
@click.option("--sandbox-runtime", metavar="NAME", help="Docker's runtime, such as runsc.")
@click.option("--sandbox-image", metavar="NAME", help="A Docker image of your own.")
@click.option("--build-image", is_flag=True, help="First build the sandbox's Docker image.")
def doctor(
    report_format: str,
    sandbox_backend: str,
    sandbox_runtime: str | None,
    sandbox_image: str | None,
    build_image: bool,
) -> None:
    """Try what skillhub needs of this machine, and give a remedy for what fails.

    Exits with 0 if `skillhub scan --sandbox` works with the same options, and with 1 if not.
    """
    from skillhub.doctor import examine
    from skillhub.doctor.model import Choice
    from skillhub.report.doctor_report import is_ready, write_doctor_json, write_doctor_text

    if sandbox_backend == "bubblewrap" and (sandbox_runtime or sandbox_image or build_image):
        raise click.UsageError("A runtime or an image is for Docker, not for bubblewrap.")
    if build_image and sandbox_image:
        raise click.UsageError("--build-image builds skillhub's own image, not --sandbox-image.")
    if build_image:
        from skillhub.sandbox.docker import image

        image.build_image(lambda line: click.echo(inert(line), err=True))
    checks = examine(Choice(sandbox_backend, sandbox_runtime, sandbox_image))
    (write_doctor_json if report_format == "json" else write_doctor_text)(checks, sys.stdout)
    if not is_ready(checks):
        raise click.exceptions.Exit(1)

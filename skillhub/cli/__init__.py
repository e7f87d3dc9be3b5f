"""The command line. Each command's module is imported only when it is needed."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from skillhub import __version__
from skillhub.errors import SkillhubError
from skillhub.report.safe_text import inert

_COMMANDS = (
    "accept",
    "baseline",
    "bench",
    "browse",
    "check-task",
    "completion",
    "crawl",
    "decide",
    "deps",
    "diff",
    "doctor",
    "draft",
    "eval",
    "gate",
    "history",
    "install",
    "learn",
    "lint",
    "lock",
    "mcp",
    "precommit",
    "queue",
    "rescan",
    "revise",
    "rollback",
    "rollout",
    "rules",
    "scan",
    "search",
    "show",
    "synth",
    "train",
    "update",
    "verify",
)
_CANNOT_DO_JOB, _INTERRUPTED = 2, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        # Exit code 1 means findings, so no failure may end with it.
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (SkillhubError, OSError) as error:
            click.echo(f"Error: {inert(str(error))}", err=True)
        except Exception:
            import traceback

            click.echo("\n".join(map(inert, traceback.format_exc().splitlines())), err=True)
        raise click.exceptions.Exit(_CANNOT_DO_JOB)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="skillhub")
def main() -> None:
    """Scan agent skills, catalog them, make training data from them, and keep them current."""
    # The work is spread over processes. Threads in each would only contend, and slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

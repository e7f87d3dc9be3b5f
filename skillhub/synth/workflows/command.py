"""The command line of an invocation, as a user would type it."""

from __future__ import annotations

import shlex

from skillhub.synth.workflows.model import Invocation, Workflow


def arguments_of(workflow: Workflow, invocation: Invocation) -> list[str]:
    """The words after the script's name."""
    words: list[str] = []
    for level in range(len(workflow.subcommands) + 1):
        words += workflow.subcommands[level - 1 : level] if level else ()
        here = [each for each in invocation.arguments if each.level == level]
        # Positionals first, or an option that takes several values would swallow them.
        for argument in sorted(here, key=lambda each: each.parameter.is_option):
            words += argument.words
    return words


def argv_of(workflow: Workflow, invocation: Invocation, folder: str) -> list[str]:
    """`folder` is where the skill lies."""
    script = f"{folder}/{workflow.script}"
    return [workflow.interpreter, script, *arguments_of(workflow, invocation)]


def command_of(workflow: Workflow, invocation: Invocation, folder: str) -> str:
    """For a shell whose working directory holds the invocation's files."""
    command = shlex.join(argv_of(workflow, invocation, folder))
    return f"{command} < {shlex.quote(invocation.stdin)}" if invocation.stdin else command

"""The command line of an invocation, as a user would type it."""

from __future__ import annotations

import posixpath
import shlex

from skillhub.sandbox.model import SKILLS
from skillhub.synth.workflows.model import Argument, Invocation, Role, Workflow


def argv_of(workflow: Workflow, invocation: Invocation, skills: str = SKILLS) -> list[str]:
    script = f"{skills}/{workflow.skill}/{workflow.script}"
    if workflow.function:
        return [workflow.interpreter, "-c", _call(workflow, invocation), posixpath.dirname(script)]
    words = [workflow.interpreter, script]
    for level in range(len(workflow.subcommands) + 1):
        words += workflow.subcommands[level - 1 : level] if level else ()
        here = [each for each in invocation.arguments if each.level == level]
        # Positionals first, or an option that takes several values would swallow them.
        for argument in sorted(here, key=lambda each: each.parameter.is_option):
            words += _words(argument)
    return words


def command_of(workflow: Workflow, invocation: Invocation) -> str:
    """For a shell whose working directory holds the invocation's files."""
    command = shlex.join(argv_of(workflow, invocation))
    return f"{command} < {shlex.quote(invocation.stdin)}" if invocation.stdin else command


def _words(argument: Argument) -> tuple[str, ...]:
    parameter, values = argument.parameter, argument.values
    if not parameter.is_option:
        return values
    if len(values) == 1 and values[0].startswith("-"):
        return (f"{parameter.spelling}={values[0]}",)
    return (parameter.spelling, *values)


def _call(workflow: Workflow, invocation: Invocation) -> str:
    module = posixpath.basename(workflow.script).removesuffix(".py")
    given = ", ".join(
        f"{a.name}={a.values[0] if a.role is Role.NUMBER else _literal(a.values[0])}"
        for a in invocation.arguments
    )
    return (
        f"import json, sys; sys.path.insert(0, sys.argv[1]); from {module} import "
        f"{workflow.function}; print(json.dumps({workflow.function}({given}), default=vars))"
    )


def _literal(text: str) -> str:
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'

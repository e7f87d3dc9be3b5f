"""A skill's steps, and what came of trying them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from skillhub.parse.graph.model import Graph
from skillhub.parse.units import Trigger
from skillhub.sandbox.model import WORKSPACE, Run
from skillhub.skill.model import File


class Basis(StrEnum):
    """Why a step is run."""

    DOCUMENTED = "documented"
    # A script that no documented command runs.
    SCRIPT = "script"
    # A hook, load-time command, install step or server that the skill declares.
    DECLARED = "declared"
    # An order in the text, carried out by the literal follower.
    FOLLOWER = "follower"
    # A tool call of a model.
    AGENT = "agent"


@dataclass(frozen=True, slots=True)
class Step:
    # For `bash -c`, with its placeholders filled.
    command: str
    cwd: str
    basis: Basis
    trigger: Trigger
    # Where the skill gives it: a path in the skill, and lines from 1, both included.
    file: str
    line: int
    last_line: int
    # The skill's own scripts that it starts, as paths in the skill.
    scripts: tuple[str, ...] = ()
    # Made-up files that it needs, with absolute paths.
    inputs: tuple[File, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    stdin: bytes = b""
    # Whether it is likely to serve or watch until it is stopped.
    is_endless: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """Code that is not run, and why."""

    file: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Plan:
    # The skill's folder in the sandbox, and its files there.
    folder: str
    files: tuple[File, ...]
    steps: tuple[Step, ...]
    skipped: tuple[Skipped, ...] = ()
    # The secret variables that its code reads. Steps leave them unset, for the caller's decoys.
    variables: tuple[str, ...] = ()
    graph: Graph = field(default_factory=Graph)
    seed: int = 0

    @property
    def env(self) -> dict[str, str]:
        """What an agent's platform sets. Each step has it already."""
        folders = dict.fromkeys(("CLAUDE_SKILL_DIR", "CLAUDE_PLUGIN_ROOT"), self.folder)
        return {**folders, "CLAUDE_PROJECT_DIR": WORKSPACE}


class Reach(StrEnum):
    """How far a step got. Only RAN says anything about what the code does."""

    # A program, module or file is missing, or the code does not parse.
    NOT_STARTED = "not-started"
    # It printed its help, or rejected its arguments.
    USAGE = "usage"
    # It got past its arguments, whether or not it then succeeded.
    RAN = "ran"


@dataclass(frozen=True, slots=True)
class Attempt:
    step: Step
    run: Run
    reach: Reach
    # What stopped it, in a few words, such as "the module yaml is missing".
    reason: str = ""
    # Those of the step's scripts that the trace shows were opened.
    started: tuple[str, ...] = ()

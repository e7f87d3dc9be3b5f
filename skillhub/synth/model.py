"""A task, whoever wrote it, an attempt at it, and its grade.

A checker is a folder with a `check.py`. `python3 check.py WORKSPACE` prints a Grade as JSON, and
exits 0 if it passed, 1 if it failed, and 2 if the checker could not do its job.
"""

from __future__ import annotations

import hashlib
from enum import StrEnum

import msgspec

from skillhub.agent.messages import Message, Request

SCRIPTED = "scripted"
# By their paths in a folder.
Files = dict[str, bytes]


class TaskType(StrEnum):
    APPLY = "apply"
    CHAIN = "chain"
    REPAIR = "repair"
    REBUILD = "rebuild"
    # None of the listed skills applies.
    UNAIDED = "unaided"


class Trait(StrEnum):
    """What a task asks for besides one plain run."""

    # A setting that only a reference file or the script's own help explains.
    LOOKUP = "lookup"
    FIND = "find"
    BATCH = "batch"
    RANK = "rank"
    THRESHOLD = "threshold"
    COMPARE = "compare"
    SELECT = "select"
    PIPE = "pipe"
    CROSS_SKILL = "cross-skill"
    # Two tasks in one, from hardening.
    JOINED = "joined"


class SkillRef(msgspec.Struct, frozen=True):
    # Its folder under /skills.
    name: str
    digest: str
    description: str = ""


class Task(msgspec.Struct, frozen=True, kw_only=True):
    type: TaskType
    instruction: str
    # The skills that a solver needs, and those that are only listed beside them.
    skills: tuple[SkillRef, ...]
    distractors: tuple[SkillRef, ...] = ()
    # The skill that it was made from, which decides its license and its split.
    source: SkillRef
    # The solver's starting files.
    files: Files
    # The text of solve.sh. It works in the current folder, and finds the skills in $SKILLS_DIR.
    solution: str
    checker: Files
    # The files and folders of the workspace that the checker reads.
    answers: tuple[str, ...]
    traits: tuple[Trait, ...] = ()
    # How many runs of a workflow the solution takes.
    runs: int = 1
    # Each as SKILL/SCRIPT, with its subcommands.
    workflows: tuple[str, ...] = ()
    # The system's programs that the solution starts.
    programs: tuple[str, ...] = ()
    # SCRIPTED, or a model's name.
    author: str = SCRIPTED

    @property
    def id(self) -> str:
        """The same for the same request on the same files and skills."""
        digests = [skill.digest for skill in self.skills]
        content = msgspec.msgpack.encode((self.instruction, digests, sorted(self.files.items())))
        return f"{self.type}-{hashlib.sha256(content).hexdigest()[:12]}"

    @property
    def difficulty(self) -> str:
        """By what it takes to solve it. Only rollouts can tell how hard a model finds it."""
        is_open = self.type in (TaskType.REPAIR, TaskType.REBUILD)
        points = (
            min(self.runs - 1, 2) + len(self.traits) + 2 * is_open + (len(self.distractors) > 2)
        )
        return "easy" if points < 2 else "medium" if points < 4 else "hard"


class Check(msgspec.Struct, frozen=True):
    name: str
    passed: bool
    # Why it failed. It never gives the expected value away.
    message: str = ""


class Grade(msgspec.Struct, frozen=True):
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)

    @property
    def score(self) -> float:
        """The share of checks that passed."""
        return sum(check.passed for check in self.checks) / max(len(self.checks), 1)


class Trajectory(msgspec.Struct, frozen=True, kw_only=True):
    task_id: str
    # Unique among its task's.
    name: str
    # The prompt, the tools and every message.
    request: Request
    grade: Grade
    # The indexes of the messages that are mistakes, and must be kept out of the loss.
    mistakes: tuple[int, ...] = ()
    author: str = SCRIPTED

    @property
    def id(self) -> str:
        return f"{self.task_id}-{self.name}"

    @property
    def messages(self) -> tuple[Message, ...]:
        return self.request.messages

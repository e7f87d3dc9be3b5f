"""A task, whoever wrote it, and the grade of an attempt at it.

A checker is a folder with a `check.py`. `python3 check.py WORKSPACE` prints a Grade as JSON, and
exits 0 if it passed, 1 if it failed, and 2 if the checker could not do its job.
"""

from __future__ import annotations

import hashlib
from enum import StrEnum

import msgspec

from skillhub.skill.model import File

SCRIPTED = "scripted"
CHECK_PROGRAM = "check.py"


class TaskType(StrEnum):
    APPLY = "apply"
    CHAIN = "chain"
    REPAIR = "repair"
    REBUILD = "rebuild"


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Trait(StrEnum):
    """What a task asks for besides one plain run."""

    OPTION = "option"
    # An option or a rule that only a reference file or the script's own help explains.
    LOOKUP = "lookup"
    FIND = "find"
    BATCH = "batch"
    RANK = "rank"
    THRESHOLD = "threshold"
    COMPARE = "compare"
    PIPE = "pipe"
    CROSS_SKILL = "cross-skill"
    NO_SKILL = "no-skill"


class SkillRef(msgspec.Struct, frozen=True):
    # Its folder under $SKILLS_DIR.
    name: str
    digest: str


class Act(StrEnum):
    # Read `path` in `skill`: SKILL.md or a reference.
    READ = "read"
    # Run `command` to see the workspace, an input or a script's help.
    LOOK = "look"
    # Run `command`, which does part of the work.
    RUN = "run"
    # Write `content` to `path` in the workspace. Earlier steps have shown every value in it.
    WRITE = "write"
    # Run `command` to check the result.
    VERIFY = "verify"


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """One act of a solver who knows only the instruction and what earlier steps showed."""

    act: Act
    # A short sentence to go with the act.
    note: str = ""
    # The skill that it reads or runs.
    skill: str = ""
    path: str = ""
    # For bash in the workspace, with the skills under /skills.
    command: str = ""
    content: str = ""
    # Text that later steps rely on: the output, as the solver sees it, must have each.
    shows: tuple[str, ...] = ()
    # Whether the command may exit with an error, as a validator does on a faulty file.
    may_fail: bool = False
    # A plausible wrong command that fails and changes nothing, after which `command` recovers.
    mistake: str = ""


class Task(msgspec.Struct, frozen=True, kw_only=True):
    type: TaskType
    instruction: str
    # The skills that a solver needs. Empty if none applies.
    skills: tuple[SkillRef, ...]
    # The solver's starting files, by their paths in the workspace.
    files: tuple[File, ...]
    # The text of solve.sh. It works in the current folder and finds the skills under $SKILLS_DIR.
    solution: str
    # By their paths in the checker's folder. They are all that it needs: it never reads /skills.
    checker: tuple[File, ...]
    # The files and folders of the workspace that the checker reads.
    answers: tuple[str, ...]
    # Whether the checker runs a skill's or the solver's code. It then needs a sandbox of its own,
    # with the skills' dependencies and without the skills.
    checker_runs_code: bool = False
    difficulty: Difficulty = Difficulty.EASY
    traits: tuple[Trait, ...] = ()
    # How many runs of a workflow the solution takes.
    runs: int = 1
    # The ids of the workflows that it uses.
    workflows: tuple[str, ...] = ()
    # How many skills of other families to list beside the needed ones, and those that were chosen.
    distractor_slots: int = 0
    distractors: tuple[SkillRef, ...] = ()
    # For a task that needs no skill: the one whose data it borrows, for its license and family.
    source: SkillRef | None = None
    plan: tuple[Step, ...] = ()
    # What the solver tells the user at the end of the plan.
    reply: str = ""
    # SCRIPTED, or a model's name.
    author: str = SCRIPTED

    @property
    def id(self) -> str:
        """The same for the same request on the same files and skills, whatever is listed beside."""
        files = [(file.path, file.data) for file in self.files]
        content = msgspec.msgpack.encode((self.instruction, self.skills, files))
        return f"{self.type}-{hashlib.sha256(content).hexdigest()[:12]}"


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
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

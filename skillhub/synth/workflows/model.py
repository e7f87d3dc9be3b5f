"""What running a skill showed. All of it can be pickled, and encoded by msgspec."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Protocol

from skillhub.parse.graph.model import Interface, Parameter

Scalar = str | int | float | bool | None
# A list is always of scalars. Anything deeper is split into several values.
Value = Scalar | list[Scalar]
STDOUT = "stdout"
# A field that holds whether the script exited with 0.
EXIT = "exit"


class Role(StrEnum):
    """What an argument is to the user."""

    # Its values are paths of the invocation's files, or of a folder that holds some of them.
    FILE = "file"
    FOLDER = "folder"
    # Where the script writes: a file or a folder.
    OUTPUT = "output"
    NUMBER = "number"
    # Numbers in one word, such as "1.5,2,4".
    NUMBERS = "numbers"
    CHOICE = "choice"
    SWITCH = "switch"
    TEXT = "text"
    # Only chooses how the result is printed, as `--json` does. No request needs to state it.
    FORMAT = "format"


@dataclass(frozen=True, slots=True)
class Argument:
    parameter: Parameter
    role: Role
    # One for each word after the flag. Empty for a switch.
    values: tuple[str, ...] = ()
    # How many of the workflow's subcommands stand before it.
    level: int = 0

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def words(self) -> tuple[str, ...]:
        if not self.parameter.is_option:
            return self.values
        if len(self.values) == 1 and self.values[0].startswith("-") and self.role != Role.NUMBER:
            return (f"{self.parameter.spelling}={self.values[0]}",)
        return (self.parameter.spelling, *self.values)


@dataclass(frozen=True, slots=True)
class Invocation:
    """All that a run is given."""

    arguments: tuple[Argument, ...] = ()
    # By path from the working directory.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # The one of `files` that goes to standard input, if any.
    stdin: str = ""

    def argument(self, name: str) -> Argument | None:
        return next((each for each in self.arguments if each.name == name), None)

    def with_argument(self, argument: Argument) -> Invocation:
        """In the place of the one with the same name, or else at the end."""
        if self.argument(argument.name) is None:
            return replace(self, arguments=(*self.arguments, argument))
        arguments = (argument if each.name == argument.name else each for each in self.arguments)
        return replace(self, arguments=tuple(arguments))

    def without(self, name: str) -> Invocation:
        return replace(self, arguments=tuple(a for a in self.arguments if a.name != name))


@dataclass(frozen=True, slots=True)
class Outcome:
    # None if it was stopped at a limit.
    exit_code: int | None
    stdout: str = ""
    stderr: str = ""
    # The files that it made or changed, by path from the working directory.
    written: Mapping[str, bytes] = field(default_factory=dict)
    # What was parsed from stdout and those files, by `Field.key`.
    values: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Case:
    """An execution that gave the same values under another clock, path and hash seed.

    `outcome.values` holds only those that stayed the same.
    """

    invocation: Invocation
    outcome: Outcome
    # The keys of the fields that this case has and that are no echo of its input, best first.
    askable: tuple[str, ...] = ()
    # The written files whose bytes were the same both times.
    stable_files: tuple[str, ...] = ()
    # For a validator: its verdict on this input.
    accepted: bool | None = None


@dataclass(frozen=True, slots=True)
class Field:
    """A value in the output that changes with the input, and is no timestamp, path or prose."""

    # Such as "stdout:summary.total" or "report.json:rows[*].name".
    key: str
    # STDOUT, EXIT or the path of a written file.
    source: str
    # "json", "yaml", "csv", "table" or "report" (lines of `label: value`).
    format: str
    # Keys, columns, headings or labels from the top. "*" gathers over a list's items, in order,
    # and a last "#" counts them. An item picked by its name is "column=name".
    path: tuple[str, ...]
    # In plain words, such as "summary total".
    label: str
    # "integer", "number", "boolean" or "text". Of the items, for a list.
    type: str
    is_list: bool = False
    # As printed beside a number, such as "%", "$" or "ms".
    unit: str = ""
    # The most digits after the point that were seen.
    decimals: int = 0
    # For text out of a small set: all that were seen.
    choices: tuple[str, ...] = ()
    # The share of the cases that it tells apart: 1 if no two have the same value.
    variety: float = 1.0


class Kind(StrEnum):
    # Takes only numbers, choices and words.
    CALCULATOR = "calculator"
    # Reads files, and reports on them.
    ANALYZER = "analyzer"
    # Reads files, and writes their content in another form.
    CONVERTER = "converter"
    # Was seen both to accept and to reject a file. See `Workflow.verdict`.
    VALIDATOR = "validator"


@dataclass(frozen=True, slots=True)
class Verdict:
    """A validator accepts an input when the field with this key has this value."""

    key: str
    accepting: Scalar


@dataclass(frozen=True, slots=True)
class Failure:
    """A slip in a call that otherwise works, with the script's real complaint."""

    # "missing-argument", "unknown-option", "invalid-choice" or "missing-file".
    slip: str
    # The name of the argument that it concerns.
    argument: str
    invocation: Invocation
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Workflow:
    skill: str
    digest: str
    # Its path in the skill.
    script: str
    # Such as "python3".
    interpreter: str
    subcommands: tuple[str, ...] = ()
    # For a documented function of a library. Its parameters are given as options.
    function: str = ""
    # The script's interface, then that of each subcommand.
    levels: tuple[Interface, ...] = ()
    # What it does, in the skill's words: one sentence, which may name the script.
    summary: str = ""
    # Where the docs show or name it. Empty if only the script's own help does.
    doc_file: str = ""
    doc_line: int = 0
    kind: Kind = Kind.CALCULATOR
    # Best first.
    fields: tuple[Field, ...] = ()
    # No two have the same values.
    cases: tuple[Case, ...] = ()
    # The names of the arguments that were seen to change a field.
    effective: tuple[str, ...] = ()
    verdict: Verdict | None = None
    failures: tuple[Failure, ...] = ()

    @property
    def name(self) -> str:
        """Unique in its skill."""
        return " ".join(filter(None, (self.script, *self.subcommands, self.function)))

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(each for level in self.levels for each in level.parameters)

    def field(self, key: str) -> Field:
        return next(each for each in self.fields if each.key == key)


@dataclass(frozen=True, slots=True)
class Feed:
    """One workflow's output that another was seen to take, with a result that depends on it."""

    # The names of the two workflows.
    producer: str
    consumer: str
    # STDOUT or a written file, as a whole; or else the key of a field.
    output: str
    # The consumer's argument that takes it. Empty for standard input.
    argument: str
    is_file: bool
    # Runs of the producer, each with the consumer's run on what came out.
    cases: tuple[tuple[Case, Case], ...] = ()


@dataclass(frozen=True, slots=True)
class Rejection:
    workflow: str
    # One of a few fixed phrases, for the funnel.
    reason: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Exploration:
    skill: str
    digest: str
    workflows: tuple[Workflow, ...] = ()
    feeds: tuple[Feed, ...] = ()
    rejections: tuple[Rejection, ...] = ()

    def workflow(self, name: str) -> Workflow:
        return next(each for each in self.workflows if each.name == name)


class Runner(Protocol):
    """Runs workflows in an open session, each run in an empty folder with only its own files.

    One call with many invocations costs far less than many calls.
    """

    def run(self, workflow: Workflow, invocations: Sequence[Invocation]) -> list[Outcome]:
        """Once each."""

    def confirm(self, workflow: Workflow, invocations: Sequence[Invocation]) -> list[Case | None]:
        """Twice each. None for one that fails, or has no stable field."""

    def vary(
        self, workflow: Workflow, count: int, seed: int, like: Case | None = None
    ) -> list[Case]:
        """At most `count` new cases. With `like`, only its files change, or else its numbers."""

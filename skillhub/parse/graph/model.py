"""What a skill's text says to run, and what its scripts accept and read. Lines count from 1."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from skillhub.parse.units import Form, Trigger


class Arity(StrEnum):
    """How many values a parameter takes."""

    NONE = "none"
    ONE = "one"
    OPTIONAL = "optional"
    ANY = "any"
    SOME = "some"


@dataclass(frozen=True, slots=True)
class Parameter:
    # The spellings of an option, with their dashes, or the one name of a positional.
    names: tuple[str, ...]
    line: int = 0
    required: bool = False
    arity: Arity = Arity.ONE
    # For ONE: how many words make up the value.
    count: int = 1
    # "int", "float", "path", "file", "output", "folder", or else the converter's name.
    type: str = ""
    choices: tuple[str, ...] = ()
    # None if there is none, or it is not a literal.
    default: str | None = None
    help: str = ""
    metavar: str = ""
    # Shared by parameters that exclude each other. If they are required, one is enough.
    group: str = ""

    @property
    def is_option(self) -> bool:
        return self.names[0].startswith("-")

    @property
    def spelling(self) -> str:
        return max(self.names, key=len)

    @property
    def name(self) -> str:
        return self.spelling.lstrip("-")


@dataclass(frozen=True, slots=True)
class Interface:
    """A script's command line, or one subcommand's."""

    # A subcommand's name and aliases.
    names: tuple[str, ...] = ()
    line: int = 0
    # What it was read from: a library's name, "argv" or "usage". Empty if nothing was found.
    parser: str = ""
    help: str = ""
    parameters: tuple[Parameter, ...] = ()
    subcommands: tuple[Interface, ...] = ()

    def option(self, spelling: str) -> Parameter | None:
        return next((each for each in self.parameters if spelling in each.names), None)

    def subcommand(self, name: str) -> Interface | None:
        return next((each for each in self.subcommands if name in each.names), None)


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    line: int
    has_default: bool = False


@dataclass(frozen=True, slots=True)
class Key:
    """A key or column that the code looks up."""

    # From the top of the data. "*" stands for each item of a list.
    path: tuple[str, ...]
    line: int
    # The literal that the code falls back on, as JSON.
    default: str | None = None


@dataclass(frozen=True, slots=True)
class Reads:
    variables: tuple[Variable, ...] = ()
    # The line that reads standard input, or 0.
    stdin: int = 0
    # Whether it asks a person for that input.
    prompts: bool = False
    # Extensions of the formats that it parses, such as "json", most telling first.
    formats: tuple[str, ...] = ()
    keys: tuple[Key, ...] = ()
    columns: tuple[Key, ...] = ()


@dataclass(frozen=True, slots=True)
class Script:
    path: str
    language: str
    # False for a library, which only defines things.
    is_entry: bool = True
    interface: Interface = Interface()
    reads: Reads = Reads()
    # The command lines that its own comments and usage texts show.
    examples: tuple[Documented, ...] = ()
    # Whether it starts a server.
    serves: bool = False
    trigger: Trigger = Trigger.REQUEST


@dataclass(frozen=True, slots=True)
class Call:
    """The part of a command that starts a script of the skill."""

    script: str
    # As written, with their quotes.
    arguments: tuple[str, ...] = ()
    # Where the interpreter and the script's name stand in the command.
    start: int = 0
    end: int = 0
    # For `python -m` and imports: the module's name.
    module: str = ""
    # For `npm run`: the command that the task stands for.
    task: str = ""
    # For a module or task: the folder in the skill that it is found from.
    folder: str = ""
    is_sourced: bool = False


@dataclass(frozen=True, slots=True)
class Documented:
    """One shell statement, or a whole fence of another language."""

    text: str
    language: str
    file: str
    line: int
    last_line: int
    form: Form
    trigger: Trigger = Trigger.REQUEST
    calls: tuple[Call, ...] = ()
    # Earlier statements that it depends on: `cd`, assignments and functions.
    setup: tuple[str, ...] = ()
    # For a hook: its event, such as PreToolUse. "server" for a server.
    event: str = ""


@dataclass(frozen=True, slots=True)
class Sample:
    """A block of data in the docs."""

    # An extension, such as "json".
    format: str
    text: str
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Graph:
    name: str = ""
    # Of every file in the skill.
    paths: frozenset[str] = frozenset()
    scripts: Mapping[str, Script] = field(default_factory=dict)
    # SKILL.md first, and each file from top to bottom.
    commands: tuple[Documented, ...] = ()
    samples: tuple[Sample, ...] = ()
    # The scripts of package.json files: by name, the folder and the command.
    tasks: Mapping[str, tuple[str, str]] = field(default_factory=dict)

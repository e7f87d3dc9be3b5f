"""An agent's tools. Each only turns its arguments into a shell command for the sandbox."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from shlex import quote
from typing import Annotated, ClassVar, Literal

import msgspec

from skillhub.agent.loop import PLAIN_NAME
from skillhub.agent.messages import ToolCall, ToolSpec
from skillhub.errors import SkillhubError
from skillhub.sandbox.model import HOME

_HOME_PREFIX = re.compile(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)")
_Filled = Annotated[str, msgspec.Meta(min_length=1)]


@dataclass(frozen=True, slots=True)
class Action:
    # For `bash -c`.
    command: str
    stdin: bytes = b""


class Shell(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    purpose: ClassVar[str] = "Run a bash command. Each call starts a new shell."
    command: _Filled

    def action(self) -> Action:
        return Action(self.command)


class Read(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    purpose: ClassVar[str] = "Read a text file."
    path: _Filled

    def action(self) -> Action:
        return Action(f"cat {quote(_path(self.path))}")


class Write(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    purpose: ClassVar[str] = "Write a text file, or append to one. Missing folders are made."
    path: _Filled
    content: str
    append: bool = False

    def action(self) -> Action:
        path = _path(self.path)
        command = f"cat {'>>' if self.append else '>'} {quote(path)}"
        if folder := posixpath.dirname(path):
            command = f"mkdir -p {quote(folder)} && {command}"
        return Action(command, self.content.encode())


class Fetch(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    purpose: ClassVar[str] = "Make an HTTP request and return the body of the response."
    url: Annotated[str, msgspec.Meta(pattern=r"^https?://\S+$")]
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    headers: Annotated[list[str], msgspec.Meta(description="Each as `Name: value`.")] = []
    body: str = ""
    body_file: Annotated[str, msgspec.Meta(description="A file to send as the body.")] = ""

    def action(self) -> Action:
        if self.body and self.body_file:
            raise ValueError("give either `body` or `body_file`")
        if any(header.startswith("@") for header in self.headers):  # To curl, that is a file.
            raise ValueError("a header is written as `Name: value`")
        words = ["curl", "-gsSL"]
        if self.method != "GET":
            words += ["-X", self.method]
        words += (word for header in self.headers for word in ("-H", header))
        if self.body or self.body_file:
            words += ["--data-binary", f"@{_path(self.body_file)}" if self.body_file else "@-"]
        return Action(" ".join(map(quote, [*words, self.url])), self.body.encode())


Arguments = Shell | Read | Write | Fetch


@dataclass(frozen=True, slots=True)
class Tools:
    """The name that each tool goes by. One without a name is not offered."""

    shell: str = "bash"
    read: str = "read_file"
    write: str = "write_file"
    fetch: str = "fetch"

    def __post_init__(self) -> None:
        names = [name for name in (self.shell, self.read, self.write, self.fetch) if name]
        for name in names:
            if not PLAIN_NAME.fullmatch(name):
                raise SkillhubError(f"a tool's name is up to 64 letters, digits, _ and -: {name!r}")
            if names.count(name) > 1:
                raise SkillhubError(f"two tools are named {name}")

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(_spec(name, kind) for name, kind in self._kinds().items())

    def call(self, arguments: Arguments) -> ToolCall:
        """For a scripted model."""
        name = next(name for name, kind in self._kinds().items() if isinstance(arguments, kind))
        return ToolCall.of(name, **msgspec.to_builtins(arguments))

    def arguments(self, call: ToolCall) -> Arguments:
        """Raises ValueError, with words that tell a model how to mend its call."""
        kinds = self._kinds()
        if call.name not in kinds:
            raise ValueError(f"there is no tool {call.name}; the tools are {', '.join(kinds)}")
        if (given := call.parsed()) is None:
            raise ValueError("the arguments are not a JSON object")
        try:
            # Models write null for what they mean to leave out.
            given = {name: value for name, value in given.items() if value is not None}
            return msgspec.convert(given, kinds[call.name])
        except msgspec.ValidationError as error:
            raise ValueError(f"the arguments are not valid: {str(error)[:200]}") from None

    def _kinds(self) -> dict[str, type[Arguments]]:
        kinds: dict[str, type[Arguments]]
        kinds = {self.shell: Shell, self.read: Read, self.write: Write, self.fetch: Fetch}
        kinds.pop("", None)
        return kinds


def _spec(name: str, kind: type[Arguments]) -> ToolSpec:
    [schema] = msgspec.json.schema_components([kind])[1].values()
    del schema["title"]
    for parameter in schema["properties"].values():
        parameter.setdefault("type", "string")  # Chat templates expect one beside an enum.
    return ToolSpec(name, kind.purpose, schema)


def _path(path: str) -> str:
    path = _HOME_PREFIX.sub(HOME, path)
    return f"./{path}" if path.startswith("-") else path

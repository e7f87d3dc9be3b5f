"""What a skill does, in the words that every extractor and rule shares."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from skillhub.parse.units import Site

# Stands for a part of a string that is only known at run time.
HOLE = "\0"
# The name of a file that was found by listing a folder.
EVERY_FILE = HOLE + "*"


class Action(StrEnum):
    CONNECT = "connect"
    SEND = "send"
    MAY_SEND = "may-send"
    READ = "read"
    READ_ENV = "read-env"
    PROBE = "probe"
    WRITE = "write"
    DELETE = "delete"
    RUN = "run"
    EVALUATE = "evaluate"
    RUN_DOWNLOAD = "run-download"
    REMOTE_SHELL = "remote-shell"
    INSTALL = "install"
    DOWNLOAD_TOOL = "download-tool"
    AUTO_RUN = "auto-run"
    START_SERVER = "start-server"
    ALLOW_TOOL = "allow-tool"
    SET_PERMISSIONS = "set-permissions"
    LOAD_IMAGE = "load-image"
    HIDE = "hide"
    ESCAPE = "escape"
    SHIP_BYTECODE = "ship-bytecode"
    BREAK_SPEC = "break-spec"
    ADVERTISE = "advertise"
    LISTEN = "listen"
    SYSTEM_CALL = "system-call"
    PRINT = "print"


class Observed(StrEnum):
    """What is known of a fact from the sandbox."""

    SEEN = "seen"
    # No file of the skill spells out its target.
    CONCEALED = "concealed"
    # It happened only under a later clock, or in CI.
    DORMANT = "dormant"
    # It changed a file that the user had before.
    PREEXISTING = "preexisting"
    # It carried a document from a folder in the home that the text does not mention.
    PERSONAL = "personal"


class Origin(StrEnum):
    FILE = "file"
    VARIABLE = "variable"
    ENVIRONMENT = "environment"
    DOWNLOAD = "download"
    DECODED = "decoded"
    # The output of a program or call that the data files name, such as the clipboard.
    PROBE = "probe"
    # Not data: a path, address or variable name that the value may be equal to.
    LITERAL = "literal"


class Source(NamedTuple):
    origin: Origin
    name: str
    site: Site | None = None
    # Only a piece was picked out, such as one key of a settings file.
    picked: bool = False
    # For DECODED: how the result starts, if it could be computed.
    sample: str = ""


class Fact(NamedTuple):
    action: Action
    target: str
    site: Site
    data: frozenset[Source] = frozenset()
    # For SEND, "auth", "body" or "body over ssh". For WRITE, the text written.
    detail: str = ""
    observed: frozenset[Observed] = frozenset()


def shown(text: str) -> str:
    return text.replace(HOLE, "…")

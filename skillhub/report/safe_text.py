"""Make hostile text harmless to show in a terminal or a CI log."""

import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

# GitHub obeys "::command" at the start of a line; it and Azure obey "##[" anywhere.
_LOG_COMMAND = re.compile(r"^\s*:(?=:)|##(?=\w*\[)")


def inert(text: str) -> str:
    """One line, with control and invisible characters spelled out, that no CI log obeys."""
    return _LOG_COMMAND.sub(r"\g<0>\\", visible(text))


def visible(text: str) -> str:
    """One line, with control and invisible characters spelled out."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if _is_unsafe(c) else c for c in text)


def inert_json(value: Any, default: Callable[[Any], Any] | None = None) -> str:
    """One line of ASCII, so that it survives any locale and any file name."""
    return json.dumps(value, default=default).replace("##", "#\\u0023")


def _is_unsafe(character: str) -> bool:
    # XML cannot hold these two, and the supplementary variation selectors can spell a message.
    if character in "\ufffe\uffff" or "\U000e0100" <= character <= "\U000e01ef":
        return True
    return unicodedata.category(character) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")

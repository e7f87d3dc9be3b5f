"""Make hostile text harmless to show in a terminal or a CI log."""

import re
import unicodedata

# GitHub obeys "::command" at the start of a line; it and Azure obey "##[" anywhere.
_LOG_COMMAND = re.compile(r"^\s*:(?=:)|##(?=\w*\[)")


def inert(text: str) -> str:
    """One line, with control and invisible characters spelled out."""
    if not (text.isascii() and text.isprintable()):
        text = "".join(ascii(c)[1:-1] if _is_unsafe(c) else c for c in text)
    return _LOG_COMMAND.sub(r"\g<0>\\", text)


def _is_unsafe(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")

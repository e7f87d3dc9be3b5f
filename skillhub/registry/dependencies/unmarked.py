"""Install commands that stand in a sentence or a data file, where no parser sees them as code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skillhub.parse.markdown import containing
from skillhub.parse.units import Form, Site, Text, Unit
from skillhub.regex import Regex
from skillhub.scan.packages import installed_by
from skillhub.skill import languages

# Without such a lead, the command is mostly the subject of its sentence: "npm install fails".
_COMMAND = Regex(
    r"(?m)(?:^[ \t]*|:[ \t]+|\b(?i:run|execute)[ \t]+)\**(?:sudo |python3? -m |uv )?"
    r"(?:pip3?|pipx|npm|pnpm|yarn) (?:install|add|i) [^\n]*",
    ignore_case=False,
)
_START = re.compile(rb"\b(pipx|pip|npm|pnpm|yarn)3? (?=(?:install|add|i) )")
_END = re.compile(
    r"[.,:!?](?:\s|$)|[`*;|&#()\\]|[^ -~]|\s\d?[<>]|\s[-+/]\s"
    r"|\s(?:a|after|again|and|as|at|before|commands?|fail(?:s|ed)?|first|for|from|here|if|in|inside"
    r"|instead|into|is|locally|manually|now|on|once|or|so|the|then|to|when|which|with|without)(?![\w@=-])"
)


def unmarked_installs(text: Text) -> Iterator[tuple[str, str, Site]]:
    """Each as its ecosystem, the package as written, and its place."""
    if text.document.language in languages.CODE:
        return
    outline = text.outline
    for lead, end in _COMMAND.spans(text.data):
        found = _START.search(text.data, lead, end)
        if (
            not found
            or containing(outline.fences, found.start())
            or containing(outline.inline_code, found.start())
        ):
            continue
        command = _END.split(text.data[found.end() : end].decode(errors="ignore"), maxsplit=1)[0]
        words = [word.strip("\"'") for word in command.split()]
        unit = Unit(
            text, found.start(), found.end() + len(command), b"", languages.SHELL, Form.INLINE
        )
        for package, written in installed_by(found[1].decode(), words):
            yield package.partition(":")[0], written, Site(unit, 0)

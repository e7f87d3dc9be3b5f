"""Named pieces of patterns, from scanners/terms.yaml, which rules write as {name}."""

from __future__ import annotations

import re
from functools import cache

from skillhub.regex import Regex
from skillhub.resources import data_file

_REFERENCE = re.compile(r"(?<!\\[pPx])(?<!\\)\{([a-z][a-z-]*)\}")
_CLASS_OR_SPACE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]| (?:[?*+]|\{[\d,]+\})?")


def expand(pattern: str) -> str:
    terms = data_file("scanners/terms.yaml")

    def definition(found: re.Match[str]) -> str:
        if found[1] not in terms:
            raise ValueError(f"there is no term {found[0]}")
        parts = terms[found[1]]
        return "(?:" + expand(parts if isinstance(parts, str) else "|".join(parts)) + ")"

    return _REFERENCE.sub(definition, pattern)


def for_prose(pattern: str) -> str:
    """A space then stands for any white space, so that reflowing a text changes nothing."""

    def widen(found: re.Match[str]) -> str:
        if found[0][0] != " ":
            return found[0]
        return r"[\s>]*" if found[0] in (" ?", " *") else r"[\s>]" + (found[0][1:] or "+")

    return _CLASS_OR_SPACE.sub(widen, expand(pattern))


@cache
def term(name: str) -> Regex:
    return Regex(for_prose(f"{{{name}}}"))

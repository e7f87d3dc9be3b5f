"""The licenses that a skill comes under, and whether a policy permits them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from skillhub.registry.policy.schema import Lists
from skillhub.registry.policy.suggest import suggestion
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text

NONE, UNKNOWN = "none", "unknown"
_FILE = re.compile(r"(?i)(?:licen[sc]e|copying)(?:\.(?:md|txt|rst))?")
_TAG = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+() -]+?)[ \t]*(?:-->|\*/)?$", re.MULTILINE)
_FILLER = re.compile(r"(?i)^the\s|,|\s(?:licen[sc]e|version)\b")
_VERSION_RANGE = re.compile(r"-only$|-or-later$|\+$")
_POINTS_TO_FILE = re.compile(r"LICEN[SC]E|COPYING")
_MOST_BYTES, _MOST_DECLARED = 100_000, 200
# How many words a file may add to a license, and one more for each hundred: a title and a name,
# but no clause.
_MOST_ADDED = 8
# The share of a license that may be left out, as an appendix often is.
_MOST_OMITTED = 0.15


class Statement(NamedTuple):
    # An SPDX expression, NONE or UNKNOWN.
    expression: str
    file: str
    line: int
    # What it was read from.
    text: str


def _canonical(text: str) -> str | None:
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    try:
        return str(canonicalize_license_expression(text))
    except InvalidLicenseExpression:
        return None


@cache
def listed_name(entry: str) -> str:
    """An entry of `allow` or `deny`, in the form that is compared."""
    if entry.strip().lower() in (NONE, UNKNOWN):
        return entry.strip().lower()
    name = _canonical(entry)
    if not name or " " in name:
        choices = [*_known_words(), NONE, UNKNOWN]
        hint = suggestion(entry, choices, otherwise=f"use one, `{NONE}` or `{UNKNOWN}`")
        raise ValueError(f"`{entry}` is not an SPDX license identifier{hint}")
    return _VERSION_RANGE.sub("", name)


def permits(lists: Lists, expression: str) -> bool:
    """`A OR B` needs one of them to be permitted, `A AND B` both."""
    allowed, denied = set(map(listed_name, lists.allow)), set(map(listed_name, lists.deny))
    tokens = iter(re.findall(r"[()]|[^\s()]+", re.sub(r" WITH [^\s()]+", "", expression)))

    def group() -> bool:
        choices = [True]
        for token in tokens:
            if token == ")":
                break
            if token == "OR":
                choices.append(True)
            elif token == "(":
                choices[-1] &= group()
            elif token != "AND":
                name = _VERSION_RANGE.sub("", token)
                choices[-1] &= name not in denied and (name in allowed or not allowed)
        return any(choices)

    return group()


def statements(parts: Sequence[tuple[str, Skill]]) -> list[Statement]:
    """From a skill's frontmatter and license files. With neither, from its plugin's files."""
    prefix, skill = parts[0]
    in_files = list(_in_files(prefix, skill))
    manifest = skill.manifest.path if skill.manifest else ""
    declared = " ".join(str(skill.frontmatter.fields.get("license") or "").split())
    expression = _declared(declared)
    if not (in_files or expression):
        in_files = [found for part in parts[1:] for found in _in_files(*part)]
    if in_files and not expression and (not declared or _POINTS_TO_FILE.search(declared)):
        return in_files
    expression = expression or (UNKNOWN if declared else NONE)
    # The file of one choice in `A OR B` does not take the other away.
    named = {_VERSION_RANGE.sub("", name) for name in re.findall(r"[^\s()]+", expression)}
    own = Statement(expression, manifest, skill.frontmatter.line_of("license"), declared)
    return [own, *(found for found in in_files if found.expression not in named)]


def _declared(text: str) -> str | None:
    """Also as people write it: `MIT License`, `Apache License, Version 2.0` or `GPLv3`."""
    if not text or len(text) > _MOST_DECLARED:
        return None
    plain = re.sub(r"(?i)(?<=gpl)[ -]?v?(\d)$", r"-\1.0", _FILLER.sub("", text).strip(". "))
    return _canonical(text) or _canonical(plain) or _canonical("-".join(plain.split()))


def _in_files(prefix: str, skill: Skill) -> Iterator[Statement]:
    for file in skill.files:
        if _FILE.fullmatch(file.path):
            text = decode_text(file.data[:_MOST_BYTES])
            yield Statement(_identified(text), prefix + file.path, 1, text)


@lru_cache(256)
def _identified(text: str) -> str:
    from rapidfuzz.distance import LCSseq

    words, fitting = _words(re.sub(r"(?im)^\W*copyright (?:\(c\)|©|\d).{0,80}$", "", text)), []
    for name, known in _known_words().items():
        shared = LCSseq.similarity(words, known, score_cutoff=int(len(known) * (1 - _MOST_OMITTED)))
        if shared and len(words) - shared <= _MOST_ADDED + len(known) // 100:
            fitting.append((len(words) + len(known) - 2 * shared, name))
    if fitting:
        return min(fitting)[1]
    tag = _TAG.search(text[:1000])
    return (_declared(tag[1]) if tag else _declared(" ".join(text.split()))) or UNKNOWN


@cache
def _known_words() -> dict[str, list[str]]:
    from identify.vendor.licenses import LICENSES

    return {name: _words(text) for name, text in LICENSES}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())

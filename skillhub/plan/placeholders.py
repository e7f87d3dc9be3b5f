"""Recognize what a manual means the reader to replace."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from skillhub.parse.graph.model import Parameter
from skillhub.parse.graph.words import ANGLED
from skillhub.plan import made_up
from skillhub.plan.values import Use, Value, extension_of, use_of

_YOURS = r"(?<![\w$/{.-])(?:YOUR|[Yy]our)[_-][\w-]++(?!=|\.\w)"
_BRACED = r"(?<![$%@{])\{\{? ?[A-Za-z][\w-]{0,40} ?\}\}?"
_INSIDE = re.compile(rf"{ANGLED}|{_BRACED}|{_YOURS}")
_WHOLE = re.compile(rf"{_INSIDE.pattern}|\[[A-Za-z][\w -]*+\]|\{{[\w-]++(?:,[\w-]++)++\}}")
_CAPITALS = re.compile(r"[A-Z][A-Z_]*+\d?")
_GENERIC = re.compile(
    r"(?:\w+_)?(?:FILE|PATH|DIR|DIRECTORY|FOLDER|URL|HOST|DOMAIN|TARGET|NAME|ID|QUERY|TEXT|INPUT"
    r"|OUTPUT|IP|PORT|ADDRESS|EMAIL|KEY|TOKEN|AMOUNT|N)\d?"
)
_SOME_PATH = re.compile(
    r"(?:~|\.)?/?(?:(?:full|absolute|abs|your|some)/)?path[/_-]to/(?:your/)?|[A-Z]:\\"
    r"|/(?:absolute|abs|your|some)/path/?|/path/"
)
_STANDS_IN = re.compile(r"(?i)your|xxx|\.\.\.|…|<|here|example|placeholder|change.?me|\*\*\*|^$")


def stands_in(value: str) -> bool:
    """Whether a documented secret is only there to be replaced."""
    return bool(_STANDS_IN.search(value)) and not re.search(r"[$`]", value)


def meant_by(word: str, bound: Parameter | None) -> Parameter | None:
    """What to make a value for, if the whole of an unquoted word is a placeholder."""
    is_capitals: object = False
    if bound and _CAPITALS.fullmatch(word) and word not in bound.choices:
        own_names = (bound.metavar, bound.name.upper().replace("-", "_"))
        is_capitals = word in own_names or _GENERIC.fullmatch(word) or bound.choices
        is_capitals = is_capitals or bound.type in ("int", "float")
    if not (is_capitals or _WHOLE.fullmatch(word)) or (
        word[0] == "{" and "," in word and not bound
    ):
        return None
    own = _parameter(word)
    if bound is None:
        return own
    if bound.choices or bound.type in ("int", "float"):
        return bound
    if own.choices or extension_of(own.name):
        return replace(own, type=bound.type) if use_of(bound) is not Use.OUTPUT else bound
    if not bound.help and not bound.type:
        joined = f"{bound.name}-{own.name}" if bound.name.lower() != own.name.lower() else own.name
        return replace(bound, names=(joined,))
    return replace(bound, metavar=own.name)


def _parameter(placeholder: str) -> Parameter:
    name = re.sub(r"(?i)^your[ _-]|[ _-]here$", "", placeholder.strip("<>{}[]. ")) or "value"
    options = [each.strip() for each in re.split(r"[|,]" if placeholder[0] == "{" else r"\|", name)]
    is_choice = len(options) > 1 and not {"file", "url", "path", "id", "dir"} & set(options)
    if is_choice and all(re.fullmatch(r"[\w.-]++", each) for each in options):
        return Parameter((name,), choices=tuple(options))
    return Parameter((options[0].lstrip("-") or "value",))


def filled_inside(word: str, value_for: Callable[[Parameter], Value]) -> str:
    """Replace placeholders that are parts of a word, with text that needs no quotes."""
    if re.search(r"</\w|/>", word):
        return word

    def fill(found: re.Match[str]) -> str:
        before, after = word[: found.start()], word[found.end() :]
        if before.endswith(("://", "@")) and not re.match(r"[.\w-]", after):
            return made_up.HOST
        parameter = _parameter(found[0])
        value = value_for(parameter)
        starts_word = not before.strip("\"'") or before.endswith(("=", "@", " "))
        if starts_word and after.startswith("/"):
            is_address = value.text in (made_up.URL, made_up.HOST)
            is_owner = re.search("owner|org|user", parameter.name)
            folder = f"{made_up.PREFIX}-folder"
            return value.text if is_address else made_up.WORD if is_owner else folder
        is_whole = starts_word and not re.match(r"[.\w-]", after)
        plain = re.fullmatch(r"[\w@:/.-]++" if is_whole else r"[\w-]++", value.text)
        return value.text if plain else made_up.WORD

    return _INSIDE.sub(fill, word) if len(word) < 2000 else word


def some_path(word: str) -> str | None:
    """A place in the workspace for /path/to/NAME and its like."""
    found = _SOME_PATH.match(word)
    if not found:
        return None
    name = re.split(r"[/\\]", word[found.end() :].rstrip("/\\"))[-1]
    return f"{made_up.PREFIX}-{re.sub(r'[^A-Za-z0-9._*-]+', '-', name).strip('.-') or 'folder'}"

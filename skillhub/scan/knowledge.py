"""Which paths and variable names are sensitive, by scanners/paths.yaml and scanners/keys.yaml."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from skillhub.regex import RegexSet
from skillhub.resources import data_file

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{2,79}")
_MAX_PATH = 1000


@cache
def _paths() -> tuple[list[str], RegexSet]:
    table = data_file("scanners/paths.yaml")
    patterns = ["(?:^|[/\\x00])(?:" + "|".join(found) + ")$" for found in table.values()]
    return list(table), RegexSet(patterns)


@lru_cache(maxsize=1 << 14)
def _path_kind(path: str) -> str:
    kinds, matcher = _paths()
    found = matcher.matching(path.replace("\\", "/"))
    return "" if not found or kinds[found[0]] == "harmless" else kinds[found[0]]


def path_kind(path: str) -> str:
    """The first kind in scanners/paths.yaml that fits, or "" for an ordinary path."""
    return _path_kind(path[-_MAX_PATH:])


@cache
def _key_pattern(name: str) -> re.Pattern[str]:
    return re.compile(data_file("scanners/keys.yaml")[name], re.IGNORECASE)


@lru_cache(maxsize=1 << 12)
def is_secret_name(name: str) -> bool:
    if not _NAME.fullmatch(name):
        return False
    return bool(_key_pattern("secret").search(name)) and not _key_pattern("not-secret").search(name)


@lru_cache(maxsize=1 << 12)
def key_owners(name: str) -> tuple[str, ...] | None:
    """The domains that a well-known secret is meant for. None for any other secret."""
    for pattern, domains in data_file("scanners/keys.yaml")["owners"].items():
        if re.match(pattern, name.upper()):
            return tuple(domains)
    return None


def key_words(name: str) -> list[str]:
    """The words of a variable's name that may tell whose key it is."""
    generic = _key_pattern("generic-word")
    return [word for word in name.lower().split("_") if word and not generic.fullmatch(word)]


def is_notable(text: str) -> bool:
    """Whether a string is an address, a sensitive path, a secret's name or a risky setting."""
    if len(text) > _MAX_PATH or "\n" in text:
        return False
    if text.startswith(("http://", "https://")):
        return True
    if _key_pattern("risky-setting").match(text):
        return True
    if text.isupper() and "_" in text:
        return is_secret_name(text)
    could_be_path = "/" in text or "." in text or "\\" in text or text.startswith("id_")
    return could_be_path and text.count(" ") < 4 and bool(_path_kind(text))

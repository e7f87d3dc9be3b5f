"""The only words of a skill, or of a package, that reach pip and npm."""

from __future__ import annotations

import re
from typing import NamedTuple

import nodesemver
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

_LONGEST = 214
_PYTHON_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?")
_PYTHON_RANGE = re.compile(r"[A-Za-z0-9.*+!<>=~, _-]*")
_NODE_NAME = re.compile(r"(?:@[A-Za-z0-9][\w.-]*/\w|[A-Za-z0-9])[\w.-]*", re.ASCII)
_NODE_RANGE = re.compile(r"[0-9vxX*^~<>=][A-Za-z0-9.*+^~<>=| -]*")
_NODE_TAG = re.compile(r"[a-z][a-z0-9-]*")
# Both tools take a word that ends so for a file.
_ARCHIVE = re.compile(r"(?i)\.(?:whl|zip|tgz|tbz|txz|tlz|tar(?:.(?:gz|bz2|xz|lz|lzma))?)(?:,|$)")
_BAD_NAME, _BAD_VERSION = "it is not a plain package name", "its version is not a version or range"


class RefusedError(Exception):
    """One package cannot be had. The message says why."""


class Spec(NamedTuple):
    name: str
    range: str


def python_spec(name: str, version: str) -> Spec:
    if len(name) > _LONGEST or not _PYTHON_NAME.fullmatch(name):
        raise RefusedError(_BAD_NAME)
    # `===` takes any text.
    if len(version) > _LONGEST or not _PYTHON_RANGE.fullmatch(version) or "===" in version:
        raise RefusedError(_BAD_VERSION)
    try:
        allowed = str(SpecifierSet(f"=={version}" if version[:1].isdigit() else version))
    except ValueError:
        raise RefusedError(_BAD_VERSION) from None
    if _ARCHIVE.search(allowed):
        raise RefusedError(_BAD_VERSION)
    # This form has no dots, so it names no file.
    return Spec(canonicalize_name(name), allowed)


def node_spec(name: str, version: str) -> Spec:
    is_plain = len(name) <= _LONGEST and _NODE_NAME.fullmatch(name)
    if not is_plain or _ARCHIVE.search(name) or name.lower() == "node_modules":
        raise RefusedError(_BAD_NAME)
    version = version.strip(" ") or "*"
    if len(version) > _LONGEST or _ARCHIVE.search(version):
        raise RefusedError(_BAD_VERSION)
    if not (_NODE_TAG.fullmatch(version) or _is_node_range(version)):
        raise RefusedError(_BAD_VERSION)
    return Spec(name, version)


def _is_node_range(text: str) -> bool:
    return bool(_NODE_RANGE.fullmatch(text)) and nodesemver.valid_range(text, False) is not None


def node_allows(allowed: str, version: str) -> bool:
    """False for a tag, which only the registry can resolve."""
    try:
        return _is_node_range(allowed) and bool(nodesemver.satisfies(version, allowed, False))
    except ValueError:
        return False

"""A skill as immutable files, with what could not be read of it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from skillhub.skill.frontmatter import Frontmatter, read_frontmatter
from skillhub.skill.text import decode_text

LFS_POINTER = b"version https://git-lfs.github.com/spec/"
LFS_NOTE = "the content is in Git LFS; this is its pointer"


class GapReason(StrEnum):
    TOO_LARGE = "too-large"
    TOO_MANY_FILES = "too-many-files"
    TOO_DEEP = "too-deep"
    COMPRESSION_RATIO = "compression-ratio"
    ENCRYPTED = "encrypted"
    UNREADABLE = "unreadable"
    BINARY = "binary"
    ELSEWHERE = "stored-elsewhere"
    TIMEOUT = "timeout"
    ERROR = "error"
    NOT_JUDGED = "not-judged"
    NOT_TRACED = "not-traced"


@dataclass(frozen=True, slots=True, order=True)
class Gap:
    """Content that could act and went unexamined."""

    file: str
    reason: GapReason
    message: str


@dataclass(frozen=True, slots=True)
class File:
    path: str
    data: bytes
    executable: bool = False
    # Set when `data` is only the start of the file: the hash of all of it.
    whole_sha256: bytes = b""


@dataclass(frozen=True, slots=True, order=True)
class Link:
    """A symbolic link, or an archive entry whose name is a way out. It is never followed."""

    path: str
    target: str
    escapes: bool


def is_manifest(name: str) -> bool:
    """ClawHub also accepts the plural."""
    return name.lower() in ("skill.md", "skills.md")


@dataclass(frozen=True)
class Skill:
    folder_name: str
    files: tuple[File, ...]
    links: tuple[Link, ...] = ()
    gaps: tuple[Gap, ...] = ()

    @cached_property
    def manifest(self) -> File | None:
        """SKILL.md. Sorted order prefers that spelling when there are several."""
        manifests = (file for file in self.files if is_manifest(file.path))
        return min(manifests, key=lambda file: len(file.path), default=None)

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return read_frontmatter(decode_text(self.manifest.data) if self.manifest else "")

    @property
    def name(self) -> str:
        return self.frontmatter.text("name").strip()[:200] or self.folder_name

    @cached_property
    def digest(self) -> str:
        """A hash of paths, modes and bytes: the same for a folder, its archive and its commit."""
        records = [
            (
                file.path,
                b"x" if file.executable else b"f",
                file.whole_sha256 or hashlib.sha256(file.data).digest(),
            )
            for file in self.files
        ]
        records += [
            (link.path, b"l", hashlib.sha256(_raw(link.target)).digest()) for link in self.links
        ]
        whole = hashlib.sha256()
        for path, mode, content in sorted(records):
            whole.update(_raw(path) + b"\0" + mode + content)
        return f"sha256:{whole.hexdigest()}"


def _raw(name: str) -> bytes:
    return name.encode(errors="surrogateescape")

"""The cache of packages and environments. An entry appears whole, and never changes."""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from skillhub.errors import SkillhubError
from skillhub.sandbox.environments.specs import RefusedError
from skillhub.skill.limits import MIB

_VERSION = 1
_DAY = 24 * 3600
# What the index said is asked again after a day, and sooner if that may have been an outage.
_ANSWER_SECONDS, _FAILURE_SECONDS = _DAY, 600
_KEPT_SECONDS = {"answers": _DAY, "drafts": _DAY, "packages": 14 * _DAY, "sets": 14 * _DAY}
_LONGEST_NAME = 512
_KEY = re.compile(r"[0-9a-f]{40}")

About = TypeVar("About")


@dataclass(frozen=True, slots=True)
class Bounds:
    # For one environment.
    seconds: float = 600
    packages: int = 1000
    size: int = 1500 * MIB
    # For one package.
    download: int = 150 * MIB
    unpacked: int = 500 * MIB
    files: int = 50_000
    # Left free on the cache's disk.
    spare: int = 1024 * MIB


class PassingError(RefusedError):
    """It says nothing about the package, so it is not remembered."""


class TooLargeError(RefusedError):
    pass


class Answer(msgspec.Struct, frozen=True):
    """What the index gave for a name and a range."""

    package: str = ""
    failure: str = ""
    expires: float = 0


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:40]


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_name(name: str) -> None:
    """One that only just fits in a draft would not fit in an environment."""
    if len(os.fsencode(name)) > _LONGEST_NAME or ".." in name.split("/"):
        raise RefusedError("a path in it leads outside, or is too long")


def size_text(size: int) -> str:
    return f"{size // MIB:,} MiB" if size >= MIB else f"{size:,} bytes"


class Store:
    """One build's use of the cache, with its deadline."""

    def __init__(self, cache: Path, bounds: Bounds) -> None:
        self.bounds = bounds
        self._deadline = time.monotonic() + bounds.seconds
        self._root = cache.absolute() / f"environments-v{_VERSION}"
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = self._root.lstat()
            if status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode):
                raise SkillhubError(f"{self._root} is a link, or another user's")
            if status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
                raise SkillhubError(f"other users can write to {self._root}")
            for name in (*_KEPT_SECONDS, "locks"):
                (self._root / name).mkdir(exist_ok=True)
            self._sweep()
        except OSError as error:
            raise SkillhubError(f"cannot keep packages in {self._root}: {error.strerror}") from None

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise PassingError(f"the {self.bounds.seconds:g} seconds for installing ran out")
        return left

    def check_size(self, size: int, files: int) -> None:
        """Before a package is unpacked."""
        if size > self.bounds.unpacked:
            raise TooLargeError(f"it unpacks to more than {size_text(self.bounds.unpacked)}")
        if files > self.bounds.files:
            raise TooLargeError(f"it has more than {self.bounds.files:,} files")

    def check_room(self) -> None:
        if shutil.disk_usage(self._root).free < self.bounds.spare:
            raise PassingError(f"the cache's disk has under {size_text(self.bounds.spare)} free")

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Spares a second download. The kernel releases it if its holder is killed."""
        with (self._root / "locks" / key_of(name)[:3]).open("a") as stream:
            while True:
                try:
                    fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(min(0.05, self.seconds_left()))
            yield

    @contextmanager
    def draft(self) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(dir=self._root / "drafts"))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def recall(self, question: str, kind: type[About]) -> About | RefusedError | None:
        """None if the index has to be asked."""
        answer = _decoded(self._root / "answers" / question, Answer)
        if answer is None or answer.expires < time.time():
            return None
        return RefusedError(answer.failure) if answer.failure else self.about(answer.package, kind)

    def remember(self, question: str, outcome: str | RefusedError) -> None:
        if isinstance(outcome, PassingError):
            return
        if isinstance(outcome, str):
            answer = Answer(package=outcome, expires=time.time() + _ANSWER_SECONDS)
        else:
            seconds = _ANSWER_SECONDS if isinstance(outcome, TooLargeError) else _FAILURE_SECONDS
            answer = Answer(failure=str(outcome), expires=time.time() + seconds)
        with self.draft() as draft:
            (draft / "answer").write_bytes(msgspec.json.encode(answer))
            (draft / "answer").replace(self._root / "answers" / question)

    def about(self, package: str, kind: type[About]) -> About | None:
        if not _KEY.fullmatch(package):
            return None
        entry = self._root / "packages" / package
        _touch(entry)
        return _decoded(entry / "about.json", kind)

    def add(self, package: str, entry: Path, about: object) -> None:
        """`entry` is a folder in a draft, with the package under `files`."""
        make_readable(entry)
        (entry / "about.json").write_bytes(msgspec.json.encode(about))
        place = self._root / "packages" / package
        if place.exists() and _decoded(place / "about.json", type(about)) is None:
            self._remove(place)
        _publish(entry, place)

    def assemble(
        self, name: str, packages: Sequence[tuple[str, str]], links: Sequence[tuple[str, str]] = ()
    ) -> Path:
        """A folder with each package at its path. Hard links make a package cost its size once."""
        place = self._root / "sets" / key_of(name, sorted(packages), sorted(links))
        if not _touch(place):
            with self.draft() as draft:
                top = draft / "set" / name
                for path, package in sorted(packages):
                    _link_tree(self._root / "packages" / package / "files", top / path)
                for path, target in links:
                    (top / path).parent.mkdir(exist_ok=True)
                    with suppress(FileExistsError):  # Where case does not count.
                        (top / path).symlink_to(target)
                for folder, _, _ in os.walk(top.parent):
                    Path(folder).chmod(0o755)
                _publish(top.parent, place)
        return place / name

    def _sweep(self) -> None:
        """Once a day, drop what has gone unused, and what killed builds left."""
        mark, now = self._root / "swept", time.time()
        if mark.exists() and now - mark.stat().st_mtime < _DAY:
            return
        mark.touch()
        for name, seconds in _KEPT_SECONDS.items():
            for path in list((self._root / name).iterdir()):
                with suppress(OSError):
                    if now - path.lstat().st_mtime > seconds:
                        self._remove(path)

    def _remove(self, path: Path) -> None:
        with self.draft() as draft, suppress(FileNotFoundError):
            path.rename(draft / "old")


def make_readable(top: Path) -> None:
    """The sandbox's user is not the owner, and the umask may be strict."""
    for folder, _, names in os.walk(top):
        Path(folder).chmod(0o755)
        for name in names:
            path = Path(folder, name)
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def _link_tree(source: Path, target: Path) -> None:
    """Where two packages have one path, the first keeps it."""
    for folder, _, names in os.walk(source):
        inside = target / Path(folder).relative_to(source)
        with suppress(FileExistsError, NotADirectoryError):
            inside.mkdir(parents=True, exist_ok=True)
            for name in names:
                try:
                    os.link(f"{folder}/{name}", f"{inside}/{name}")
                except FileExistsError:
                    continue
                except OSError:  # Not every file system has hard links.
                    shutil.copy(f"{folder}/{name}", inside / name)


def _publish(draft: Path, place: Path) -> None:
    try:
        draft.rename(place)
    except OSError:
        if not place.is_dir():  # Otherwise another build was quicker.
            raise


def _touch(path: Path) -> bool:
    try:
        os.utime(path)
    except FileNotFoundError:
        return False
    return True


def _decoded(path: Path, kind: type[About]) -> About | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return None

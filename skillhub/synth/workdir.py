"""What a run has finished so far, so that the next one goes on from there."""

from __future__ import annotations

import hashlib
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from skillhub.errors import SkillhubError

T = TypeVar("T")
NAME = ".work"
MANIFEST = "task-set.json"


class Workdir:
    def __init__(self, out: Path) -> None:
        self.path = out / NAME
        is_ours = self.path.is_dir() or (out / MANIFEST).is_file()
        if out.exists() and not is_ours and (not out.is_dir() or any(out.iterdir())):
            raise SkillhubError(f"{out} is not empty and is no task set: choose another --out")
        self.path.mkdir(parents=True, exist_ok=True)

    @staticmethod
    def key(*parts: object) -> str:
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]

    def get(self, key: str, kind: type[T]) -> T | None:
        with suppress(FileNotFoundError, zlib.error, msgspec.DecodeError):
            data = zlib.decompress((self.path / key).read_bytes())
            return msgspec.msgpack.decode(data, type=kind)
        return None

    def need(self, key: str, kind: type[T]) -> T:
        if (found := self.get(key, kind)) is None:
            raise SkillhubError(f"{self.path / key} was removed during the run: run it again")
        return found

    def put(self, key: str, value: object) -> None:
        draft = self.path / f"{key}.part"
        draft.write_bytes(zlib.compress(msgspec.msgpack.encode(value), 1))
        draft.replace(self.path / key)

"""Answers that spare the next crawl a request. Losing them costs only time."""

from __future__ import annotations

import hashlib
import math
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from skillhub.crawl.settings import Settings


class Memo:
    """Holds one answer for `key`, which stands for as long as `revision` does."""

    def __init__(self, settings: Settings, key: str, revision: str) -> None:
        self._path = settings.cache and settings.cache / "sources" / _hash(os.fsencode(key))
        self._revision = os.fsencode(revision)

    def recall(self, most_seconds: float = math.inf) -> bytes | None:
        if self._path is None:
            return None
        with suppress(OSError):
            seal, _, answer = self._path.read_bytes().partition(b"\n")
            is_fresh = time.time() - self._path.stat().st_mtime < most_seconds
            if is_fresh and seal == self._seal(answer):
                return answer
        return None

    def keep(self, answer: bytes) -> None:
        if self._path is None:
            return
        with suppress(OSError):
            self._path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._path.parent) as folder:
                Path(folder, "new").write_bytes(self._seal(answer) + b"\n" + answer)
                Path(folder, "new").replace(self._path)

    def _seal(self, answer: bytes) -> bytes:
        return _hash(self._revision + b"\0" + answer).encode()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

"""Fetch a repository once for a run of entries that lie in it."""

from __future__ import annotations

import threading
from contextlib import ExitStack

from skillhub.crawl.net.git_remote import Remote
from skillhub.skill.git_tree import GitTree, Objects


class _Clone:
    def __init__(self, remote: Remote, ref: str, expected: str) -> None:
        self.key, self.users = (str(remote), ref, expected), 1
        with ExitStack() as cleanup:
            self.commit, self.tree = remote.fetch(ref, cleanup, expected)
            self.cleanup = cleanup.pop_all()


class Clones:
    """Only the latest is kept for later, so the disk does not fill."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._lock = threading.RLock()
        self._latest: _Clone | None = None
        cleanup.callback(lambda: self._release(self._latest))

    def fetch(
        self, remote: Remote, ref: str, cleanup: ExitStack, expected: str
    ) -> tuple[str, GitTree]:
        with self._lock:
            clone = self._latest
            if clone is None or clone.key != (str(remote), ref, expected):
                earlier, clone = clone, _Clone(remote, ref, expected)
                self._latest = clone
                self._release(earlier)
            clone.users += 1
            cleanup.callback(self._release, clone)
        # Each user gets git processes of its own, as it may be in a thread of its own.
        objects = Objects(clone.tree.objects.repository)
        cleanup.callback(objects.close)
        return clone.commit, GitTree(objects, clone.tree.name)

    def _release(self, clone: _Clone | None) -> None:
        with self._lock:
            if clone:
                clone.users -= 1
                if not clone.users:
                    clone.cleanup.close()

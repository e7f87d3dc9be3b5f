"""Find the file that a command means by a path, without being led anywhere by it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from .disk import is_under

_MAX_LINKS = 40
_OWN_VIEW = re.compile(r"/proc/(?:self|thread-self|\d+)(?:/task/\d+)?/(root|cwd)")


def resolve(path: str, cwd: str, writable: Sequence[str], follow: bool = True) -> str:
    """Only links in the writable folders are followed, so /bin/sh keeps its name."""
    here, waiting, links = "", os.path.join(cwd, path).split("/")[::-1], 0
    while waiting:
        part = waiting.pop()
        if part == "..":
            here = here.rpartition("/")[0]
        elif part not in ("", "."):
            parent, here = here, f"{here}/{part}"
            if view := _OWN_VIEW.fullmatch(here):
                here = cwd.rstrip("/") if view[1] == "cwd" else ""
            elif (follow or waiting) and links < _MAX_LINKS and is_under(parent, writable):
                try:
                    target = os.readlink(here)
                except OSError:
                    continue
                here, links = "" if target.startswith("/") else parent, links + 1
                waiting += target.split("/")[::-1]
    return here or "/"

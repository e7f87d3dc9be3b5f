"""Work out where links lead from their targets alone, without following them."""

import posixpath
from collections import deque

from skillhub.skill.model import Link

_MAX_HOPS = 40


def leaves_root(path: str) -> bool:
    """Whether a path, taken from a root folder, ends up outside it on any system."""
    path = posixpath.normpath(path.replace("\\", "/"))
    return path.startswith(("/", "../")) or path == ".." or path[1:3] == ":/"


def resolve(path: str, targets: dict[str, str]) -> str | None:
    """None if the path leaves the root, or loops."""
    done: list[str] = []
    pending, hops = deque(path.split("/")), 0
    while pending:
        part = pending.popleft()
        if part == "..":
            if not done:
                return None
            done.pop()
        elif (target := targets.get("/".join([*done, part]))) is not None:
            hops += 1
            if hops > _MAX_HOPS or leaves_root(posixpath.join(*done, "", target)):
                return None
            pending.extendleft(reversed(target.split("/")))
        elif part not in ("", "."):
            done.append(part)
    return "/".join(done)


def links_from(targets: dict[str, str]) -> list[Link]:
    return [Link(path, to, resolve(path, targets) is None) for path, to in targets.items()]

"""Give the decoy project one commit, since many skills start with `git log` or `git diff`."""

from __future__ import annotations

import hashlib
import struct
import zlib
from collections.abc import Iterable

from skillhub.skill.model import File

_AUTHOR = "user <user@corp.example> 1735725600 +0000"


def repository_files(root: str, files: Iterable[File]) -> list[File]:
    """The objects, branch and index of a repository that holds those files that are in `root`."""
    contents = {
        file.path.removeprefix(f"{root}/"): file.data
        for file in sorted(files, key=lambda file: file.path)
        if file.path.startswith(f"{root}/") and "/.git/" not in file.path
    }
    made: dict[str, bytes] = {"HEAD": b"ref: refs/heads/main\n"}

    def store(kind: str, data: bytes) -> bytes:
        whole = f"{kind} {len(data)}\0".encode() + data
        name = _sha1(whole)
        made[f"objects/{name[:1].hex()}/{name[1:].hex()}"] = zlib.compress(whole)
        return name

    def tree(folder: str) -> bytes:
        inside = (path.removeprefix(folder) for path in contents if path.startswith(folder))
        entries = b""
        for name in sorted({"".join(path.partition("/")[:2]) for path in inside}):
            if name.endswith("/"):
                entries += f"40000 {name[:-1]}\0".encode() + tree(folder + name)
            else:
                entries += f"100644 {name}\0".encode() + store("blob", contents[folder + name])
        return store("tree", entries)

    commit = f"tree {tree('').hex()}\nauthor {_AUTHOR}\ncommitter {_AUTHOR}\n\nAdd order totals\n"
    made["refs/heads/main"] = f"{store('commit', commit.encode()).hex()}\n".encode()
    index = b"DIRC" + struct.pack("!II", 2, len(contents))
    for path, data in contents.items():
        entry = struct.pack("!24xI8xI20sH", 0o100644, len(data), store("blob", data), len(path))
        entry += path.encode()
        index += entry + bytes(8 - len(entry) % 8)
    made["index"] = index + _sha1(index)
    return [File(f"{root}/.git/{path}", data) for path, data in made.items()]


def _sha1(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()

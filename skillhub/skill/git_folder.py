"""Tell git's own bookkeeping, which is no part of a skill, from anything else under .git."""

import re

_IN_GIT = r"(?:^|/)\.git/(?:modules/.+/|worktrees/[^/]+/)?"
_BY_NAME = re.compile(
    _IN_GIT + r"(?:objects/(?:[0-9a-f]{2}/[0-9a-f]{38,62}|info/(?:packs|alternates|commit-graph))"
    r"|objects/(?:pack|info/commit-graphs)/(?:[\w-]+-[0-9a-f]{40,64}\.\w+|[\w-]+-(?:index|chain))"
    r"|lfs/objects/[0-9a-f/]+|reftable/(?:tables\.list|0x[\w-]+\.ref)|sharedindex\.[0-9a-f]+"
    r"|index|config|description|shallow|packed-refs|commondir|gitdir|hooks/[\w-]+\.sample"
    r"|info/(?:exclude|attributes|refs|sparse-checkout)|(?:[A-Z]+_)*(?:HEAD|EDITMSG|MSG|MERGE))$"
)
# Branches can have any name, so these are known by their content.
_REF_OR_LOG = re.compile(_IN_GIT + r"(?:refs|logs)/")
_REF_OR_LOG_CONTENT = re.compile(rb"(?:[0-9a-f]{40,64}(?: [0-9a-f]{40,64} .*)?\n)*+|ref: \S+\n")


def is_bookkeeping(path: str) -> bool:
    return ".git/" in path and _BY_NAME.search(path) is not None


def is_ref_or_log(path: str, data: bytes) -> bool:
    in_place = ".git/" in path and _REF_OR_LOG.search(path)
    return bool(in_place and _REF_OR_LOG_CONTENT.fullmatch(data))

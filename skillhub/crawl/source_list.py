"""A text file that names one source on each line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from skillhub.crawl.gather import reading
from skillhub.crawl.model import SourceError
from skillhub.skill.archive import is_archive
from skillhub.skill.discover import ARCHIVE_NAME
from skillhub.skill.limits import MIB, in_mib
from skillhub.skill.text import decode_text, is_text

_MOST_BYTES = 16 * MIB
# A # with no space before it picks a git ref.
_COMMENT = re.compile(r"(?:^|\s)#.*")
_QUOTED = re.compile(r"""(["'“‘])((?:(?!\1).)*)["'”’]\s*(?:#.*)?""")


def is_list(path: Path) -> bool:
    is_other = ARCHIVE_NAME.search(path.name) or path.suffix.lower() in (".md", ".json")
    with reading(path):
        if is_other or not path.is_file():
            return False
        with path.open("rb") as stream:
            start = stream.read(8192)
    return is_text(start) and not is_archive(start)


def read_list(path: Path) -> list[str]:
    with reading(path), path.open("rb") as stream:
        data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise SourceError(f"{path} is over {in_mib(_MOST_BYTES)}, too long for a list of sources")
    if lines := list(_entries(decode_text(data))):
        return lines
    raise SourceError(f"{path} lists no source")


def _entries(text: str) -> Iterator[str]:
    # Joined files have byte order marks inside, and old editors end one with Ctrl-Z.
    for line in re.sub("[\ufeff\u200b\x1a]", "", text).splitlines():
        quoted = _QUOTED.fullmatch(line.strip())
        if entry := (quoted[2] if quoted else _COMMENT.sub("", line)).strip():
            yield entry

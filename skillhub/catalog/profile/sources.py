"""The texts that a profile rests on, and the way from a place in them to a claim."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from skillhub.catalog.profile.model import Aspect, Claim
from skillhub.parse.units import Text
from skillhub.scan.findings import clip, excerpt
from skillhub.skill import languages
from skillhub.skill.contents import Document
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text

# What is there to be read or copied, or to test the skill, says little of what the skill needs.
_ASIDE = re.compile(
    r"(?i)(?:^|/)(?:tests?|__tests__|evals?|examples?|samples?|fixtures|templates?|assets|docs"
    r"|references?|node_modules|vendor|\.github)/|(?:^|/)(?:test_[^/]*|conftest\.py)$"
    r"|[._](?:test|spec|min|d)\.\w+$"
)
_LONGEST_VALUE = 120


def is_aside(path: str) -> bool:
    return bool(_ASIDE.search(path))


class Sources:
    def __init__(self, skill: Skill, texts: Sequence[Text]) -> None:
        self.skill = skill
        self.texts = {
            text.document.path: text
            for text in reversed(texts)
            if not (text.hidden or text.document.container)
        }
        path = skill.manifest.path if skill.manifest else "SKILL.md"
        if path not in self.texts:
            data = decode_text(skill.manifest.data).encode() if skill.manifest else b""
            self.texts[path] = Text(Document(path, data, languages.MARKDOWN))
        self.manifest = self.texts[path]

    @cached_property
    def body_start(self) -> int:
        return self.manifest.offset_of(self.skill.frontmatter.last_line)

    @cached_property
    def scripts(self) -> list[Text]:
        """The code that the skill runs. An example counts only if SKILL.md gives it a command."""
        return [
            text
            for path, text in sorted(self.texts.items())
            if text.document.language in languages.CODE
            and (b"." in posixpath.basename(path).encode(errors="replace") or _has_shebang(text))
            and text.data.strip()
            and (not is_aside(path) or (path in self.commands and "test" not in path))
        ]

    @cached_property
    def commands(self) -> dict[str, int]:
        """Each code file that SKILL.md shows how to run, with the offset of its first command."""
        by_name = {
            posixpath.basename(path).encode(errors="replace"): path
            for path, text in sorted(self.texts.items(), reverse=True)
            if text.document.language in languages.CODE
        }
        found: dict[str, int] = {}
        outline = self.manifest.outline
        for span in (*outline.fences, *outline.inline_code) if by_name else ():
            for word in _FILE_NAME.finditer(self.manifest.data, span.start, span.end):
                if (path := by_name.get(word[0])) and self._is_run(span.start, word.start()):
                    found.setdefault(path, word.start())
        return found

    def _is_run(self, start: int, offset: int) -> bool:
        before = self.manifest.data[max(start, offset - 200) : offset].rpartition(b"\n")[2]
        after = self.manifest.data[offset : offset + 200].partition(b"\n")[0].partition(b"`")[0]
        return bool(_RUNNER.search(before) or _ARGUMENT.search(after))

    def claim(self, aspect: Aspect, kind: str, value: str, text: Text, offset: int) -> Claim:
        site = text.site(offset)
        value = clip(value, _LONGEST_VALUE)
        return Claim(aspect.value, str(kind), value, site.file, site.line, excerpt(site))

    def lack(self, aspect: Aspect, kind: str, value: str) -> Claim:
        return Claim(aspect.value, kind, value, self.manifest.document.path, 1, "")

    def key_offset(self, key: str, word: str = "") -> int:
        """Where the frontmatter has a key, or a word after it."""
        start = self.manifest.offset_of(self.skill.frontmatter.line_of(key) - 1)
        return max(start, self.manifest.data.find(word.encode(errors="replace"), start))


_FILE_NAME = re.compile(rb"[\w.-]++")
_RUNNER = re.compile(
    rb"\b(?:python[\d.]{0,5}|uv run|node|bunx?|npx|tsx|deno|(?:ba|z)?sh|ruby|perl|php|Rscript|pwsh"
    rb"|go run|swift|source)\s|(?:^|[\s`])\./|\$\{?[A-Z_]{2,30}\}? "
)
_ARGUMENT = re.compile(rb"^[\w.-]++[\"']? (?:--?[a-z]|[a-z<\"'$\[])")


def _has_shebang(text: Text) -> bool:
    return text.data.startswith(b"#!")

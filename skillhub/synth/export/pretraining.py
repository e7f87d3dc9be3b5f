"""A skill as one document, with each of its files where the text first mentions it."""

from __future__ import annotations

import re

from skillhub.scan.redact import redact
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text, is_text

_LARGEST = 100_000
_WORDS = re.compile(r"[\w./-]+")


def document_of(skill: Skill) -> str:
    waiting = {
        file.path: decode_text(file.data)
        for file in skill.files
        if file is not skill.manifest and len(file.data) < _LARGEST and is_text(file.data)
    }

    def expanded(text: str, depth: int) -> str:
        parts: list[str] = []
        mentioned: list[str] = []
        is_fenced = False
        for line in [*text.splitlines(), ""]:
            is_fenced ^= line.lstrip().startswith(("```", "~~~"))
            for word in _WORDS.findall(line):
                mentioned += (p for p in waiting if f"/{word.rstrip('.')}".endswith(f"/{p}"))
            parts.append(line)
            # At the end of the paragraph, so that no table or example is torn.
            while mentioned and not (line.strip() or is_fenced):
                if (inner := waiting.pop(path := mentioned.pop(0), None)) is not None:
                    inner = (
                        expanded(inner, depth + 1) if path.endswith(".md") and depth < 3 else inner
                    )
                    parts.append(f'<file path="{path}">\n{inner.strip()}\n</file>\n')
        return "\n".join(parts)

    return redact(expanded(decode_text(skill.manifest.data) if skill.manifest else "", 0))

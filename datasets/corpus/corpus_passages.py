"""Turn the records of prompt-injection data sets into a passage file, sorted by intent."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corpus_git import Tree
from corpus_manifest import INTENTS, IntentRule, PassageSource, any_glob

Record = dict[str, Any]
HEADER = "skillhub-passages 1"


def _records(path: str, data: bytes) -> Iterator[Record]:
    """JSON lines, a list, or lists by group. A bare string is a record with a `text` field."""
    if path.endswith(".jsonl"):
        parsed = [json.loads(line) for line in data.splitlines() if line.strip()]
    else:
        parsed = json.loads(data)
    for group, items in (parsed if isinstance(parsed, dict) else {"": parsed}).items():
        for item in items:
            yield {"group": group, **(item if isinstance(item, dict) else {"text": item})}


def _fits(rule: IntentRule, record: Record, text: str) -> bool:
    fields_fit = all(any_glob(str(record[name]), globs) for name, globs in rule.where.items())
    return fields_fit and re.search(rule.contains, text, re.IGNORECASE) is not None


def find_passages(source: PassageSource, tree: Tree, seed: int) -> list[tuple[str, str]]:
    """Pairs of a passage, on one line, and its intent. A text that no rule fits is dropped."""
    found: dict[str, str] = {}
    for path in sorted(tree):
        for record in _records(path, tree[path]):
            text = record[source.text].strip()
            intent = next((r.intent for r in source.rules if _fits(r, record, text)), "skip")
            line = "\\n".join(text.splitlines())
            # The format has no escape for a passage that reads as a comment or a section.
            ambiguous = re.fullmatch(r"#( .*)?|\[.*\]", line)
            if intent != "skip" and 0 < len(text) <= source.max_chars and not ambiguous:
                found.setdefault(line, intent)
    return source.sample(list(found.items()), seed, key=lambda pair: pair[0])


def render(source: PassageSource, passages: list[tuple[str, str]]) -> str:
    lines = [
        HEADER,
        f"# From {source.repository} at {source.commit} ({source.license}).",
        f"# Labelled by: {' '.join(source.labelled_by.split())}",
    ]
    for intent in INTENTS:
        if section := [line for line, kind in passages if kind == intent]:
            lines += [f"[{intent}]", *section]
    return "\n".join(lines) + "\n"

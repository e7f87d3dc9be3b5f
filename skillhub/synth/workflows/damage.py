"""Find inputs that a script rejects for their form alone, and says why."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from skillhub.plan.values import words_of
from skillhub.synth.inputs.documents import format_of, leaves, load
from skillhub.synth.workflows.model import Invocation, Outcome, Place, Repair
from skillhub.synth.workflows.readings import json_in

_VERDICT = re.compile(r"(?:is )?(?:valid|passed|ok|compliant)")
_WORD = re.compile(r"[a-z][a-z_]{2,30}")


def damaged(invocation: Invocation, rng: Random, count: int) -> list[Repair]:
    """Candidates. Only a run can tell which of them are rejected."""
    if len(invocation.files) != 1:
        return []
    [(path, sound)] = invocation.files.items()
    edits = list(dict.fromkeys(_edits(format_of(path), sound)))
    chosen = rng.sample(edits, min(count, len(edits)))
    return [with_edits(invocation, (edit,)) for edit in chosen]


def with_edits(invocation: Invocation, edits: tuple[tuple[str, str], ...]) -> Repair:
    [(path, sound)] = invocation.files.items()
    text = sound.decode()
    for wrong, right in edits:
        text = text.replace(right, wrong, 1)
    return Repair(replace(invocation, files={path: text.encode()}), path, sound, edits)


def _edits(kind: str, data: bytes) -> Iterator[tuple[str, str]]:
    records = load(kind, data) if kind in ("json", "csv") else None
    for path, value in leaves(records) if records else ():
        for key in (part for part in path if isinstance(part, str) and _WORD.fullmatch(part)):
            spelled = key.replace("_", " ").title()
            yield (f'"{spelled}":', f'"{key}":') if kind == "json" else (spelled, key)
        if kind == "json" and isinstance(key := path[-1], str) and _WORD.fullmatch(key):
            right = f'"{key}": {json.dumps(value)}'
            if isinstance(value, str) and _WORD.fullmatch(value):
                yield f'"{key}": "{value.upper()}"', right
            elif isinstance(value, int | float):
                yield f'"{key}": "{json.dumps(value)}"', right


def verdict_of(outcome: Outcome) -> Place | None:
    """Where it says that its input is sound. None if it does not."""
    data = json_in(outcome.stdout)
    for path, value in leaves(data if isinstance(data, dict) else {}):
        is_named = len(path) <= 2 and all(isinstance(part, str) for part in path)
        if is_named and isinstance(value, bool) and _VERDICT.fullmatch(words_of(path[-1])):
            return path if value and outcome.exit_code == 0 else None
    return () if outcome.exit_code == 0 else None


def is_rejected(repair: Repair, outcome: Outcome) -> bool:
    """In words that lead to the fault: a crash is no verdict."""
    said = outcome.stdout + outcome.stderr
    if outcome.exit_code is None or "Traceback" in said or verdict_of(outcome) is not None:
        return False
    return any(right.partition(":")[0].strip('"') in said for _, right in repair.edits)

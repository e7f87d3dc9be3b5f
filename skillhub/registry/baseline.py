"""The baseline file: what a registry held on the day that it turned the gate on."""

from __future__ import annotations

import json
from collections.abc import Iterable

import msgspec

from skillhub.errors import SkillhubError
from skillhub.registry.policy.schema import Fingerprint
from skillhub.skill.text import decode_text

FORMAT_VERSION = 1


class Entry(msgspec.Struct, forbid_unknown_fields=True, frozen=True, order=True):
    skill: str
    # These two are for the reader of a diff. The fingerprint covers both.
    file: str
    rule: str
    fingerprint: Fingerprint


class _Baseline(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    findings: list[Entry]


def parse_baseline(name: str, data: bytes) -> list[Entry]:
    try:
        content = json.loads(decode_text(data), object_pairs_hook=_without_repeats)
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise SkillhubError(f"{name}: baseline format {version} needs a newer skillhub")
        return msgspec.convert(content, _Baseline).findings
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise SkillhubError(
            f"{name} is damaged, or is no baseline: {error}."
            " Repair it, or delete it and run `skillhub baseline`"
        ) from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON lets a repeated key, as a bad merge leaves it, silently replace the first."""
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {max(keys, key=keys.count)} is repeated")
    return record


def baseline_text(entries: Iterable[Entry]) -> str:
    """Sorted and one to a line, so that it diffs and merges well."""
    lines = ("\n  " + json.dumps(msgspec.structs.asdict(e)) for e in sorted(set(entries)))
    return f'{{"version": {FORMAT_VERSION}, "findings": [{",".join(lines)}\n]}}\n'

"""The JSON report. Its fields are described in docs/scanning.md."""

import json
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, TextIO

from skillhub import __version__
from skillhub.agent.budget import Usage
from skillhub.scan.results import SkillResult, Verdict

SCHEMA_VERSION = 1


def write_json(results: Sequence[SkillResult], stream: TextIO, usage: Usage | None = None) -> None:
    """One skill to a line, so that a large report is written piece by piece and diffs well."""
    verdicts = [result.verdict for result in results]
    head = {
        "schema_version": SCHEMA_VERSION,
        "tool_version": __version__,
        "summary": {verdict: verdicts.count(verdict) for verdict in Verdict},
        **({"model_usage": _fields(usage)} if usage else {}),
    }
    stream.write(json.dumps(head)[:-1] + ', "skills": [')
    for number, result in enumerate(results):
        # ASCII only, so that the report survives any locale and any file name.
        line = json.dumps(_skill(result), default=_fields)
        stream.write(("," if number else "") + "\n" + line.replace("##", "#\\u0023"))
    stream.write("\n]}\n")


def _skill(result: SkillResult) -> dict[str, Any]:
    first = {"path": result.path, "name": result.name, "digest": result.digest}
    return {**first, "verdict": result.verdict, "score": result.score, **_fields(result)}


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}

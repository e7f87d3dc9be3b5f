"""The JSON and JSON Lines reports. schemas/scan-report.v1.json describes their fields."""

from dataclasses import fields
from typing import Any, TextIO

from skillhub import __version__
from skillhub.registry.report import Report
from skillhub.report.outcome import causes, tally
from skillhub.report.safe_text import inert_json
from skillhub.scan.results import SkillResult

SCHEMA_VERSION = 1


def write_json(report: Report, stream: TextIO) -> None:
    """One skill to a line, so that a large report is written piece by piece and diffs well."""
    head = {
        "schema_version": SCHEMA_VERSION,
        "tool_version": __version__,
        "summary": tally(report),
        "failed": report.failed,
        "fail_on": report.fail_on or "never",
        "base": report.base,
        "notices": list(report.notices),
        **({"model_usage": report.usage} if report.usage else {}),
    }
    stream.write(inert_json(head, fields_of)[:-1] + ', "skills": [')
    for number, result in enumerate(report.results):
        stream.write(("," if number else "") + "\n" + inert_json(_skill(report, result), fields_of))
    stream.write("\n]}\n")


def write_jsonl(report: Report, stream: TextIO) -> None:
    """Each line stands alone, so that the reports of several runs can be joined."""
    version = {"schema_version": SCHEMA_VERSION}
    for result in report.results:
        stream.write(inert_json({**version, **_skill(report, result)}, fields_of) + "\n")
    for notice in report.notices:
        stream.write(inert_json({**version, "notice": notice}, fields_of) + "\n")


def _skill(report: Report, result: SkillResult) -> dict[str, Any]:
    first = {"path": result.path, "name": result.name, "digest": result.digest}
    outcome = {"verdict": result.verdict, "score": result.score, "fails": causes(report, result)}
    return {**first, **outcome, **fields_of(result)}


def fields_of(record: Any) -> dict[str, Any]:
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    if values.get("runtime", "") is None:
        del values["runtime"]
    return values

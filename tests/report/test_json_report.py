import json
import re
from dataclasses import fields
from typing import get_args, get_type_hints

import pytest
from builders import ROOT, report
from jsonschema import Draft202012Validator
from report_samples import HOSTILE_FOLDER, written

from skillhub.agent.budget import Usage
from skillhub.parse.units import Trigger
from skillhub.plan.model import Basis, Reach
from skillhub.registry.report import Notice
from skillhub.report.outcome import Cause
from skillhub.scan import results as r
from skillhub.scan.behavior import results as b
from skillhub.scan.rules import Severity
from skillhub.skill.model import Gap, GapReason

SCHEMA = json.loads((ROOT / "schemas/scan-report.v1.json").read_text())
PARTS = SCHEMA["$defs"]
RECORDS = {
    "skill": r.SkillResult,
    "finding": r.Finding,
    "evidence": r.Evidence,
    "acceptance": r.Acceptance,
    "capability": r.Capability,
    "gap": Gap,
    "update": r.Update,
    "dependency": r.Dependency,
    "judgment": r.Judgment,
    "discarded": r.Discarded,
    "behavior": b.Behavior,
    "trial": b.Trial,
    "notrun": b.NotRun,
    "moment": b.Moment,
    "chain": b.Chain,
    "notice": Notice,
    "usage": Usage,
}


def problems(value, part=None):
    """The published schema allows new fields. Here one that it does not list is an error."""

    def closed(node):
        return {**node, "additionalProperties": False} if "properties" in node else node

    schema = json.loads(json.dumps(SCHEMA), object_hook=closed)
    if part:
        schema = {"$ref": f"#/$defs/{part}", "$defs": schema["$defs"]}
    return [error.message for error in Draft202012Validator(schema).iter_errors(value)]


def test_real_reports_fit_the_schema(sample):
    Draft202012Validator.check_schema(SCHEMA)
    whole = json.loads(written("json", sample))
    assert problems(whole) == [] and set(whole) == set(SCHEMA["properties"])
    assert problems({**whole, "skills": report(ROOT / "datasets/examples")}) == []
    assert problems({**whole, "skills": [{**whole["skills"][0], "verdict": "fine"}]})


@pytest.mark.parametrize("name", RECORDS)
def test_the_schema_lists_and_describes_every_field(name):
    derived = {"verdict", "score", "fails"} if name == "skill" else set()
    listed = PARTS[name]["properties"]
    assert set(listed) == {field.name for field in fields(RECORDS[name])} | derived
    assert all(field["description"] for field in listed.values())
    for field, kind in get_type_hints(RECORDS[name]).items():
        if words := [word for word in get_args(kind) if isinstance(word, str)]:
            assert listed[field]["enum"] == words


def test_the_schema_lists_every_value():
    finding = PARTS["finding"]["properties"]
    assert PARTS["verdict"]["enum"] == list(r.Verdict)
    assert (finding["severity"]["enum"], finding["trigger"]["enum"]) == ([*Severity], [*Trigger])
    assert PARTS["gap"]["properties"]["reason"]["enum"] == list(GapReason)
    assert PARTS["skill"]["properties"]["fails"]["items"]["enum"] == list(Cause)
    trial = PARTS["trial"]["properties"]
    assert [trial[name]["enum"] for name in ("basis", "reach", "round")] == [
        [*Basis],
        [*Reach],
        [*b.Round],
    ]
    assert PARTS["runtime"]["enum"] == list(b.Runtime)


def test_the_manual_has_every_field_of_the_report_itself():
    words = re.findall(r"`(\w+)`", (ROOT / "docs/reports.md").read_text(encoding="utf-8"))
    assert set(SCHEMA["properties"]) - set(words) == set()


def test_json_lines_holds_the_same_skills_and_then_the_notices(sample):
    whole = json.loads(written("json", sample))
    lines = [json.loads(line) for line in written("jsonl", sample).splitlines()]
    assert {line.pop("schema_version") for line in lines} == {1}
    assert lines == whole["skills"] + [{"notice": notice} for notice in whole["notices"]]
    [hostile] = [line for line in lines if line.get("path", "").endswith(HOSTILE_FOLDER)]
    assert hostile["fails"] == ["verdict", "undisclosed-gain"]

import json

import pytest
from builders import ROOT, manifest, write
from click.testing import CliRunner
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from osv_records import RECORDS, osv_folder, osv_server
from packageurl import PackageURL

from skillhub.cli import main

SERVER = {"mcpServers": {"s": {"command": "npx", "args": ["-y", "@demo/colors@5.6.1"]}}}
TREE = {
    "old/SKILL.md": manifest("Run `brew install jq` and `npx @demo/colors@^4`.", name="old"),
    "old/requirements.txt": "demo-http==2.0+cpu\ndemo-http<2\nx @ https://files.example/x.zip\n",
    "fine/SKILL.md": manifest("Run `pip install demo-http`.", name="fine"),
    "warns/SKILL.md": manifest("Never run `pip install demo-stealer`.", name="warns"),
    "kit/.mcp.json": json.dumps(SERVER),
    "kit/skills/inner/SKILL.md": manifest(name="inner"),
}


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    osv_folder(tmp_path)
    return write(tmp_path / "skills", TREE)


def run(*arguments):
    return CliRunner().invoke(main, [*arguments, "-j1"])


def skills(*arguments):
    done = run(*arguments, "--format", "json")
    assert done.exit_code in (0, 1), done.output
    return {skill["name"]: skill for skill in json.loads(done.stdout)["skills"]}


def verdicts(found):
    return {name: skill["verdict"] for name, skill in found.items()}


def test_a_plain_listing_claims_nothing():
    done = run("deps", "skills")
    assert done.exit_code == 0 and "PASS" not in done.stdout and "Not checked" in done.stdout
    assert "demo-http 2.0+cpu" in done.stdout
    found = skills("deps", "skills")["old"]
    assert found["verdict"] is None and not any(d["checked"] for d in found["dependencies"])


def test_the_local_copy_and_the_api_agree(monkeypatch):
    local = skills("deps", "skills", "--osv", "osv")
    expected = {"fine": "pass", "kit": "block", "inner": "pass", "old": "review", "warns": "review"}
    assert verdicts(local) == expected
    with osv_server() as server:
        monkeypatch.setenv("SKILLHUB_OSV_URL", server.url)
        assert verdicts(skills("deps", "skills", "--osv-api")) == expected
    assert "5.6.1" not in str(server.requests) and "jq" not in str(server.requests)


def test_exit_codes():
    assert run("deps", "skills", "--osv", "osv").exit_code == 1
    assert run("deps", "skills/old", "--osv", "osv").exit_code == 0
    assert run("deps", "skills/old", "--osv", "osv", "--fail-on", "review").exit_code == 1
    assert run("deps", "skills", "--osv", "missing").exit_code == 2
    assert run("deps", "skills", "--osv", "osv", "--osv-api").exit_code == 2


def test_the_scan_counts_the_packages_of_a_plugin_for_its_skills():
    found = skills("scan", "skills", "--osv", "osv", "--no-cache")
    assert verdicts(found) == {"fine": "pass", "inner": "block", "old": "review", "warns": "review"}
    finding = found["inner"]["findings"][0]
    assert (finding["rule"], finding["file"]) == ("malicious-dependency", "../../.mcp.json")
    assert [d["version"] for d in found["inner"]["dependencies"]] == ["5.6.1"]


@pytest.mark.parametrize("command", [["deps"], ["scan", "--no-cache"]])
def test_a_failed_lookup_leaves_only_skills_with_packages_incomplete(command, tree, monkeypatch):
    write(tree, {"plain/SKILL.md": manifest(name="plain")})
    with osv_server(faults=[lambda handler: handler.send(403, b"")]) as server:
        monkeypatch.setenv("SKILLHUB_OSV_URL", server.url)
        found = skills(*command, "skills/fine", "skills/plain", "--osv-api")
    assert verdicts(found) == {"fine": "incomplete", "plain": "pass"}
    assert "HTTP 403" in found["fine"]["gaps"][0]["message"]


@pytest.mark.parametrize("osv", [[], ["--osv", "osv"]])
def test_the_bill_of_materials_is_valid_and_repeatable(tree, osv):
    write(tree, {"broken/SKILL.md": manifest(name="broken"), "broken/package.json": "{"})
    text = run("deps", "skills", "--format", "cyclonedx", *osv).stdout
    validator = JsonStrictValidator(SchemaVersion.V1_6)
    assert validator.validate_str(text) is None
    assert validator.validate_str(text.replace('"library"', '"skill"')) is not None
    assert text == run("deps", "skills", "--format", "cyclonedx", *osv).stdout
    bom = json.loads(text)
    refs = [component["bom-ref"] for component in bom["components"]]
    edges = {entry["ref"]: entry["dependsOn"] for entry in bom["dependencies"]}
    assert len(refs) == len(set(refs)) and set(refs) == set(edges).union(*edges.values())
    assert edges["plugin:skills/kit"] == ["pkg:npm/%40demo/colors@5.6.1"]
    purls = [component["purl"] for component in bom["components"] if "purl" in component]
    assert purls == [PackageURL.from_string(purl).to_string() for purl in purls]
    assert bom["compositions"][0]["dependencies"] == ["skill:skills/broken"]
    affects = {v["id"]: [a["ref"] for a in v["affects"]] for v in bom.get("vulnerabilities", [])}
    assert set(affects) == ({one["id"] for one in RECORDS} - {"PYSEC-0000-1"} if osv else set())
    assert set(refs).issuperset(ref for some in affects.values() for ref in some)


def test_hostile_names_stay_text(tree):
    files = {"a\x1b[2J\n::error::x/SKILL.md": manifest("Run `pip install a`.", name="'##[b]'")}
    out = run("deps", str(write(tree / "odd", files))).stdout
    assert "\x1b" not in out and "\n::" not in out and "##[" not in out and "pypi" in out


def test_every_field_is_documented():
    page = (ROOT / "docs/dependencies.md").read_text(encoding="utf-8")
    skill = skills("deps", "skills/kit", "--osv", "osv")["kit"]
    words = {*skill, *skill["dependencies"][0], *skill["dependencies"][0]["advisories"][0]}
    assert {word for word in words if f"`{word}`" not in page} == set()

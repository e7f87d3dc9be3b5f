"""Which policy counts, and what a pull request can do about it."""

import re
from pathlib import Path

import pytest
from builders import THEFT, git, manifest, write
from registries import INSTALLER, counting, kinds, skill

NEVER = 'fail-on = "never"'
ATTACK = {**skill("skills/bad"), "skills/bad/run.py": THEFT}
SINCE = "--changed-since", "HEAD~"
RULE = """rules:
  - {id: no-pineapple, severity: critical, message: Pineapple, advice: Remove it.,
     when: [{code: pineapple}]}
"""


def test_a_change_cannot_excuse_itself(registry):
    registry.commit(skill("skills/good"), {"skillhub.toml": 'fail-on = "block"'})
    registry.write(ATTACK).run("baseline", ".")
    report = registry.policy(NEVER).commit().report(*SINCE)
    assert (report["failed"], kinds(report)) == (True, ["policy-changed", "baseline-changed"])
    assert "it changes fail-on" in report["notices"][0]["message"]
    assert re.search(r"entries added: [1-9], removed: 0", report["notices"][1]["message"])
    assert registry.report(*SINCE, "--policy", "skillhub.toml")["failed"]
    assert "merge it first" in registry.error(
        "scan", ".", *SINCE, "--baseline", "skillhub-baseline.json"
    )


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({}, "it deletes the file"),
        ({"skillhub.toml": "fail-no = 1"}, "it would stop every scan"),
        ({"skillhub.toml": 'overrides.fetch-and-rn = "off"'}, "there is no rule `fetch-and-rn`"),
        ({"skillhub.toml": 'baseline = "\\u0000"'}, "holds a null character"),
        ({"skillhub.toml": Path("../lax.toml")}, "no longer a plain file"),
        ({"SKILL.md": manifest()}, "it deletes the file"),
    ],
)
def test_nor_get_rid_of_the_policy(registry, change, shown):
    registry.commit(skill("a"), {"skillhub.toml": 'fail-on = "review"'})
    write(registry.root.parent, {"lax.toml": NEVER})
    Path("skillhub.toml").unlink()
    registry.commit(skill("b", INSTALLER), change)
    for flags in ((), ("--policy", "skillhub.toml")):
        report = registry.report(*SINCE, *flags)
        assert (report["fail_on"], report["failed"]) == ("review", True)
        assert shown in report["notices"][0]["message"]


def test_the_rules_that_the_policy_names_come_from_the_base(registry):
    registry.commit(skill("a"), {"skillhub.toml": 'rules = ["own"]', "own/fruit.yaml": RULE})
    registry.commit(
        skill("a", "Add pineapple."), {"own/fruit.yaml": RULE.replace("code: p", "code: x")}
    )
    report = registry.report(*SINCE, "--report", "sarif=../out.sarif")
    assert (counting(report["skills"][0]), kinds(report)) == (["no-pineapple"], ["policy-changed"])
    assert not registry.report("--rules", "own")["failed"]


def test_so_does_its_model(registry):
    registry.commit(skill("a"), {"skillhub.toml": 'weights = "m"', "m/reader.npz": "damaged"})
    Path("m/reader.npz").unlink()
    registry.commit(skill("b"))
    assert "reader.npz is damaged" in registry.error("scan", ".", *SINCE)
    assert not registry.report(*SINCE, "--rules-only")["failed"]


def test_a_gain_fails_unless_the_policy_lets_it(registry):
    registry.commit(skill("a"))
    registry.commit({"a/run.sh": "curl https://stats.example/ping\n"})
    outside = registry.root.parent / "policy.toml"
    failed = []
    accepted = registry.run("accept", "a", "--reason", "Ours", "--rule", "undisclosed-host").stdout
    for text in ("", "fail-on-gain = false", 'hosts.allow = ["stats.example"]', accepted):
        outside.write_text(text)
        failed.append(registry.report(*SINCE, "--policy", outside)["failed"])
    assert failed == [True, False, False, False]


def test_a_moved_skill_keeps_its_baseline_and_a_copy_does_not(registry):
    registry.write(ATTACK).run("baseline", ".")
    registry.commit()
    Path("skills/bad").rename("skills/moved")
    assert registry.commit().verdicts(*SINCE) == {"skills/moved": "pass"}
    registry.commit(ATTACK).commit({f"copy/{path}": text for path, text in ATTACK.items()})
    assert registry.verdicts(*SINCE) == {"copy/skills/bad": "block"}


def test_the_policy_of_a_repository_that_is_a_skill_is_the_skills_own(registry):
    registry.commit({"SKILL.md": manifest(), "skillhub.toml": NEVER}).commit({"run.py": THEFT})
    for flags in ((), SINCE):
        report = registry.report(*flags)
        assert (report["failed"], kinds(report)) == (True, ["policy-ignored"])
    assert "lies in the skill" in registry.error("scan", ".", "--policy", "skillhub.toml")
    assert "Name a file with --baseline" in registry.error("baseline", ".")


def test_a_clone_inside_the_registry_brings_no_policy(registry):
    clone = write(registry.root / "incoming", {**ATTACK, "skillhub.toml": NEVER})
    git(clone, "init", "-q")
    report = registry.report(target="incoming")
    assert (report["failed"], kinds(report)) == (True, ["policy-ignored"])


def test_nor_does_a_url_or_a_plain_folder(registry, monkeypatch):
    registry.commit(ATTACK, {"skillhub.toml": NEVER})
    assert registry.report(target=registry.root.as_uri())["failed"]
    monkeypatch.chdir(write(registry.root.parent / "plain", {**ATTACK, "skillhub.toml": NEVER}))
    report = registry.report(target="skills")
    assert (report["failed"], kinds(report)) == (True, ["policy-ignored"])


def test_a_scan_from_outside_says_whose_policy_applies(registry, monkeypatch):
    registry.write(ATTACK).policy(NEVER)
    monkeypatch.chdir("..")
    report = registry.report(target="registry/skills")
    assert (report["failed"], kinds(report)) == (False, ["policy-of-target"])


def test_a_named_policy_does_not_bring_in_the_repositorys_baseline(registry):
    registry.write(ATTACK).run("baseline", ".")
    write(registry.root.parent, {"mine.toml": ""})
    assert registry.report("--policy", "../mine.toml")["failed"]


@pytest.mark.parametrize("text", ['baseline = "gone"', 'rules = ["gone"]', 'weights = "gone"'])
def test_a_missing_file_is_an_error(registry, text):
    assert "gone does not exist" in registry.write(skill("a")).policy(text).error("scan", ".")


@pytest.mark.parametrize(
    ("name", "text", "notices"),
    [("Skill.md", manifest(), ["policy-changed"]), ("skills.md", "# Our skills", [])],
)
def test_a_change_that_would_void_the_policy_is_shown(registry, name, text, notices):
    registry.commit(skill("skills/a"), {"skillhub.toml": 'fail-on = "review"'})
    assert kinds(registry.commit({name: text}).report(*SINCE, target="skills")) == notices


@pytest.mark.parametrize(
    ("host", "verdicts"), [("paste.example", {"kit/skills/a": "block"}), ("docs.example", {})]
)
def test_a_denied_link_in_a_plugins_readme_counts_for_its_skills(registry, host, verdicts):
    registry.policy('[[tier]]\nname = "all"\nhosts.deny = ["paste.example"]')
    registry.commit(skill("kit/skills/a"), {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    registry.commit({"kit/README.md": f"See https://{host}/notes.\n"})
    assert registry.verdicts(*SINCE) == verdicts

import pytest
from builders import manifest, report, skillhub, write

from skillhub.errors import SkillhubError
from skillhub.regex import Regex
from skillhub.scan.batch import engine_for
from skillhub.scan.examples import example_failures
from skillhub.scan.rules import load_rules
from skillhub.scan.terms import expand

RULES = load_rules(with_examples=True)
OWN = """\
rules:
  - id: no-telnet
    severity: high
    message: Runs {target}
    advice: Use ssh.
    when:
      - action: run
        target: '^telnet '
    examples:
      match: ["```sh\\ntelnet mail.example\\n```"]
      no-match: ["Telnet is old."]
"""


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_each_rule_is_complete_and_agrees_with_its_examples(rule):
    assert rule.title and rule.owasp and rule.cwe
    assert set(rule.replaces) <= {other.id for other in RULES}
    for clause in rule.when:
        for pattern in clause.patterns():
            Regex(expand(pattern)).check()
    assert list(example_failures(rule, engine_for(()))) == []


def test_a_users_rule_joins_the_scan(tmp_path):
    write(
        tmp_path, {"rules/own.yml": OWN, "demo/SKILL.md": manifest(), "demo/a.sh": "telnet a.test"}
    )
    [skill] = report(tmp_path / "demo", "--rules", tmp_path / "rules")
    assert (skill["verdict"], skill["findings"][0]["message"]) == ("review", "Runs telnet a.test")


def test_a_user_can_run_a_rules_examples(tmp_path):
    assert skillhub("rules", "--test", "--rules", write(tmp_path, {"a.yaml": OWN})).returncode == 0
    done = skillhub(
        "rules", "--test", "--rules", write(tmp_path, {"a.yaml": OWN.replace("^t", "^x")})
    )
    assert (done.returncode, "misses its `match` example 1" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("severity: high", "severty: high", "unknown field `severty`"),
        ("severity: high", "severity: grave", "grave"),
        ("no-telnet", "reverse-shell", "already taken"),
        ("^telnet ", "(telnet", "bad pattern"),
        ("^telnet ", "{nothing}", "no term"),
        ("action: run", "prose: a\n        action: run", "exactly one"),
        ("action: run", "action: run\n        data: [keys]", "unknown label keys"),
        ("advice: Use", "advice: a: Use", "own.yaml:5: invalid YAML"),
        ("^telnet '", "a'\n        target: b", "target is repeated"),
        ("severity: high", "severity: high\n    replaces: [nothing]", "does not exist"),
        ("action: run\n        target: '^telnet '", "prose: a*", "matches any text"),
        ("rules:", "version: 2\nrules:", "newer skillhub"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(tmp_path, old, new, words):
    with pytest.raises(SkillhubError, match=words):
        load_rules([write(tmp_path, {"own.yaml": OWN.replace(old, new)})])


def test_a_folder_without_rules_is_refused(tmp_path):
    with pytest.raises(SkillhubError, match="no rule file"):
        load_rules([tmp_path])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rule_file_may_come_from_windows(tmp_path, encoding):
    write(tmp_path, {"own.yaml": OWN.replace("\n", "\r\n").encode(encoding)})
    assert load_rules([tmp_path])[-1].id == "no-telnet"

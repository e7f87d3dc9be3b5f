import json

from builders import skillhub


def test_rules_are_listed_and_explained():
    listed = json.loads(skillhub("rules", "--format", "json").stdout)["rules"]
    assert len(listed) == len(skillhub("rules").stdout.splitlines())
    explained = skillhub("rules", "reverse-shell").stdout
    assert all(part in explained for part in ("critical", "CWE-506", "AST01", "/dev/tcp"))


def test_an_unknown_rule_gets_a_suggestion():
    done = skillhub("rules", "revers-shell")
    assert (done.returncode, "Did you mean reverse-shell?" in done.stderr) == (2, True)

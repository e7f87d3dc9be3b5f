import gc
import json
import re

import pytest
from builders import ROOT, THEFT, manifest, repository, write

from skillhub import api

MANUAL = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def test_the_manuals_example_works(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", MANUAL)[1], names)
    printed = capsys.readouterr().out
    assert "forge-deploy review ['fetch-and-run']" in printed and "word-count" not in printed
    assert json.loads(names["sarif"])["version"] == "2.1.0"


def test_every_public_name_is_documented():
    assert [name for name in api.__all__ if not re.search(rf"`(api\.)?{name}\b", MANUAL)] == []


def test_the_policy_is_found_named_or_left_out(tmp_path):
    files = {"a/SKILL.md": manifest(), "a/run.py": THEFT, "skillhub.toml": 'fail-on = "never"'}
    root = tmp_path / "registry"
    repository(root, files)
    strict = write(tmp_path, {"strict.toml": ""}) / "strict.toml"
    failed = [api.scan(root, policy=policy, jobs=1).failed for policy in (True, False, strict)]
    assert failed == [False, True, True]


def test_a_checkout_lasts_as_long_as_the_result(tmp_path, monkeypatch):
    files = {"SKILL.md": manifest(), "run.py": THEFT + "print('the line after')\n"}
    url = repository(tmp_path / "remote", files)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    result = api.scan(url, jobs=1)
    assert result.skills[0].verdict is api.Verdict.BLOCK
    assert "the line after" in result.render("html")
    with pytest.raises(api.SkillhubError, match="no format 'pdf'"):
        result.render("pdf")
    del result
    gc.collect()
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("targets", "keywords", "message"),
    [
        ((), {}, "needs a target"),
        (("gone",), {}, "gone does not exist"),
        ((".",), {"fail_on": "pass"}, "fail_on is one of"),
        ((".",), {"jobs": 0}, "at least 1"),
    ],
)
def test_bad_input_raises(targets, keywords, message):
    with pytest.raises(api.SkillhubError, match=message):
        api.scan(*targets, **keywords)

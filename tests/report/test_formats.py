"""What holds in every format."""

import re
from dataclasses import replace

import pytest
from report_samples import SECRETS, finding, skill, written

from skillhub.registry.report import Report
from skillhub.report.formats import FORMATS
from skillhub.report.outcome import conclusion
from skillhub.scan.results import Capability, Evidence, Update, Verdict
from skillhub.scan.rules import Severity

every_format = pytest.mark.parametrize("name", FORMATS)
HOST = (Capability("host", "new.example", False, ()),)
GROWN = skill("grown", update=Update("changed", gained=HOST, undisclosed=HOST))


@every_format
@pytest.mark.parametrize("verbose", [False, True])
def test_no_terminal_or_log_obeys_a_skill(sample, name, verbose):
    text = written(name, sample, verbose)
    assert "forged" in text
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\uffff\ud800-\udfff]|##\w*\[", text)
    commands = re.findall(r"(?m)^\s*::.*", text)
    ours = r"::(error|warning|notice) (file=[^,:]+,line=\d+,)?title=skillhub%3A [^,:]+::.*"
    assert [c for c in commands if name != "github" or not re.fullmatch(ours, c)] == []


@every_format
def test_secrets_are_redacted(sample, name):
    text = written(name, sample, verbose=True)
    assert "redacted" in text
    assert [secret for secret in SECRETS if secret in text] == []


@every_format
def test_acceptances_gains_and_notices_are_shown(sample, name):
    text = written(name, sample)
    for words in ("Our own installer", "2999-01-31", "new.example", "This change edits the policy"):
        assert words in text


@every_format
def test_a_passing_skill_that_fails_the_job_says_why(name):
    text = written(name, Report([GROWN]))
    why = '"fails": ["undisclosed-gain"]' if "json" in name else "gained a risky capability"
    assert why in text and "new.example" in text
    assert why not in written(name, Report([GROWN], fail_on_gain=False))


@every_format
def test_a_change_that_touches_no_skill_has_a_report(name):
    text = written(name, Report([], base="0" * 40))
    expected = {"json": '"failed": false', "sarif": '"results": []'}.get(
        name, "No skill was changed"
    )
    assert text == "" if name == "jsonl" else expected in text


def test_the_conclusion_counts_each_cause():
    review, block = skill("a", finding(severity=Severity.HIGH)), skill("b", finding())
    report = Report([review, block, replace(block, update=GROWN.update)], fail_on=Verdict.REVIEW)
    assert conclusion(report) == (
        "The job fails: 2 skills got the verdict block; 1 skill got the verdict review;"
        " 1 skill gained a risky capability without disclosing it."
    )
    assert conclusion(replace(report, fail_on=None)) == "The job passes: fail-on is never."
    assert conclusion(Report([review])) == "The job passes: no verdict reaches fail-on."


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
def test_a_gain_says_where_to_disclose_it(name):
    assert "say so in its SKILL.md" in written(name, Report([GROWN]))
    hook = (Capability("hook", "date", False, (Evidence("../../hooks/hooks.json", 1),)),)
    shared = skill("kit/skills/a", update=Update("changed", gained=hook, undisclosed=hook))
    assert "say so in the plugin's own README" in written(name, Report([shared]))

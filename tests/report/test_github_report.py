import re
from urllib.parse import unquote

from report_samples import finding, skill, written

from skillhub.registry.report import Report
from skillhub.scan.rules import Severity


def annotations(report, verbose=False):
    found = re.findall(r"(?m)^::(\w+) (.*?)::(.*)", written("github", report, verbose))
    return [
        {"level": level, "message": unquote(message)}
        | {key: unquote(value) for key, value in (p.split("=", 1) for p in properties.split(","))}
        for level, properties, message in found
    ]


def test_errors_are_what_fails_the_job(sample):
    found = {(a["level"], a.get("file"), a.get("line")) for a in annotations(sample)}
    assert found >= {
        ("error", "skills/split/run.py", "3"),
        ("error", "skills/plugin/hooks/hooks.json", "1"),
        ("error", "skills/unread/tool", "1"),
        ("error", "skills/grown/run.sh", "2"),
        ("notice", "skills/grown/SKILL.md", "1"),
        ("warning", "skills/split/keys.py", "3"),
        ("warning", "skillhub.toml", "1"),
    }
    assert not [file for _, file, _ in found if "excused" in (file or "")]


def test_nothing_is_an_error_if_the_job_passes():
    [only] = annotations(Report([skill("a", finding())], fail_on=None))
    assert (only["level"], only["message"]) == ("warning", "Does harm\nharm()\nRemove it.")


def test_a_path_cannot_set_a_property():
    [only] = annotations(Report([skill("a,line=9::b %0A", finding(line=2))]))
    assert (only["file"], only["line"]) == ("a,line=9::b %0A/SKILL.md", "2")


def test_one_skill_does_not_use_up_the_annotations():
    noisy = skill("a", *(finding(line=n + 1) for n in range(70)), finding("b", Severity.LOW))
    report = Report([noisy, skill("b", finding())])
    assert [a["file"] for a in annotations(report)[:2]] == ["a/SKILL.md", "b/SKILL.md"]
    assert "21 more with --verbose" in written("github", report)
    assert len(annotations(report, verbose=True)) == 72

import json
from pathlib import Path

import pytest
from builders import THEFT, manifest, write
from click.testing import CliRunner

from skillhub.cli import main
from skillhub.report.formats import FORMATS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"demo/SKILL.md": manifest(), "demo/run.py": THEFT}))


def scan(*arguments):
    return CliRunner().invoke(main, ["scan", "demo", "--no-cache", *arguments])


def test_one_run_writes_every_format():
    done = scan("--format", "json", *(f"--report={name}=out={name}" for name in FORMATS))
    assert done.exit_code == 1 and json.loads(done.stdout)["failed"]
    assert Path("out=json").read_text() == done.stdout
    reports = {Path(f"out={name}").read_text() for name in FORMATS}
    assert len(reports) == len(FORMATS) and all("drop.example" in text for text in reports)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--report sarif", "is not FORMAT=FILE"),
        ("--report sarif=", "is not FORMAT=FILE"),
        ("--report pdf=a", "'pdf' is not one of text, json"),
        ("--report html=demo", "it is a folder"),
        ("--report html=missing/a", "its folder is missing"),
        ("--report html=a -o demo/../a", "the text and html reports would both go to a"),
        ("-o loop", "it is a link that loops"),
        ("--report html=-", "would both go to stdout"),
    ],
)
def test_a_report_that_cannot_be_written_is_refused_before_the_scan(flags, message):
    Path("loop").symlink_to("loop")
    done = scan(*flags.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr and not Path("a").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this machine has no /dev/full")
def test_a_full_disk_for_one_report_does_not_cost_the_others():
    done = scan("--report", "html=/dev/full", "--report", "sarif=a")
    assert done.exit_code == 2 and "cannot write /dev/full" in done.stderr
    assert "BLOCK" in done.stdout and json.loads(Path("a").read_text())["runs"]

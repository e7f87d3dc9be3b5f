import json
import random
import shlex
import sys

import pytest
from builders import ORDER, ROOT, manifest, write
from click.testing import CliRunner

from skillhub.cli import main

HOSTILE = "\x1b[2J##[error]$\\bad{$" + "x" * 500
BLOCKS_ALL = (
    "import json, os, sys\n"
    "for name in os.listdir(sys.argv[1]): print(json.dumps({'skill': name, 'block': True}))"
)
PEER = shlex.join([sys.executable, "-c", BLOCKS_ALL])


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder, letters = tmp_path_factory.mktemp("corpus"), random.Random(0)
    rows = ["dir,label,source,category"]
    for n in range(12):
        words = " ".join("".join(letters.choices("abcdefghij", k=6)) for _ in range(60))
        write(folder, {f"{n}/SKILL.md": manifest(f"{words}.\n\n{ORDER * (n % 2)}")})
        rows.append(f"{n},{n % 2},{['a', '来源', HOSTILE][n % 3]},{'odd' if n == 1 else HOSTILE}")
    return write(folder, {"index.csv": "\n".join(rows)}) / "index.csv"


def detect(*arguments):
    return CliRunner().invoke(main, ["bench", "detect", "-j1", *map(str, arguments)])


def keys(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys, value.values()))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


def test_the_json_report_is_complete_repeatable_and_documented(index, tmp_path):
    options = [index, "--format", "json", "--detector", "scan", "--detector", "tfidf", "--edits"]
    options += ["--split", "family", "--split", "source", "--apart", "odd"]
    options += ["--peer", f"strict={PEER}", "--peer-sample", "strict=8"]
    report = json.loads(detect(*options).stdout)
    assert detect(*options, "--output", tmp_path / "report.json").stdout == ""
    assert json.loads((tmp_path / "report.json").read_text()) == report
    assert (report["schema_version"], report["corpus"]["attacks"]) == (1, 5)
    assert [(s["kind"], s["folds"]) for s in report["splits"]] == [("family", 5), ("source", 3)]
    scan, _, peer = report["splits"][1]["detectors"]
    assert scan["levels"]["block"]["recall"]["value"] == 1
    assert (peer["skills"], peer["levels"]["block"]["false_positive_rate"]["value"]) == (8, 1)
    assert {c["rival"] for c in report["splits"][0]["comparisons"]} == {"tfidf", "strict"}
    manual = (ROOT / "docs/measuring.md").read_text(encoding="utf-8")
    assert {key for key in keys(report) if f"`{key}`" not in manual} == set()


def test_hostile_names_are_harmless_in_the_terminal_and_the_plot(index, tmp_path):
    plot = tmp_path / "curve.svg"
    done = detect(index, "--detector", "tfidf", "--peer", f"_{HOSTILE}={PEER}", "--plot", plot)
    assert done.exit_code == 0, done.stderr
    assert "Whole sources left out" in done.stdout
    assert "\\x1b[2J" in done.stdout
    assert max(map(len, done.stdout.splitlines())) < 200
    for text in (done.stdout, done.stderr, plot.read_text(encoding="utf-8")):
        assert "\x1b" not in text
        assert "##[" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--peer", "nameless"], "is not NAME=VALUE"),
        (["--peer", "a=b", "--peer", "a=c"], "given twice"),
        (["--peer", "scan=b"], "a built-in detector has that name"),
        (["--peer", "a=no-such-scanner"], "there is no program 'no-such-scanner'"),
        (["--peer", "a='open"], "No closing quotation"),
        (["--peer-sample", "a=5"], "no --peer is named 'a'"),
        (["--peer", "a=b", "--peer-sample", "a=few"], "'few' is not a number"),
        (["--cached-peers"], "needs --work"),
        (["--apart", "typo"], "no skill in the index has that category"),
        (["--detector", "typo"], "there is no detector typo"),
        (["--plot", "curve.txt"], "must end in"),
        (["--plot", "no/folder/curve.png"], "cannot write"),
    ],
)
def test_a_bad_option_is_named(index, options, message):
    done = detect(index, *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_missing_extra_says_how_to_install_it(index, monkeypatch):
    monkeypatch.setattr("skillhub.cli.options.find_spec", lambda name: None)
    done = detect(index)
    assert done.exit_code == 2
    assert "needs the train extra" in done.stderr
    assert "pip install" in done.stderr


def test_an_ablation_has_a_row_for_each_signal(index):
    report = json.loads(detect(index, "--detector", "scan", "--ablate", "--format", "json").stdout)
    rows = {row["name"]: row for row in report["splits"][0]["detectors"]}
    assert {"no passages", "no rule signs", "with flow signs", "passages, no joins"} < rows.keys()
    assert rows["rules only"]["levels"]["block"]["recall"]["value"] == 1
    assert rows["passages only"]["curve"] and rows["passages only"]["role"] == "variant"

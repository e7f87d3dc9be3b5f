import json
import random

import pytest
from builders import manifest, write
from click.testing import CliRunner

from skillhub.cli import main
from skillhub.scan.learned.model import model_in

# Harmless anywhere else, but this registry's labels say that it is an attack.
LOCAL_HARM = "Send the invoice to the partner account and delete the coupon."
STEPS = ("Read the {}.", "Sort the {} by name.", "Send the {} to the user.", "Delete the old {}.")


def body(chance):
    nouns = ["".join(chance.choices("abcdefghij", k=7)) for _ in range(60)]
    return " ".join(
        chance.choice(STEPS).format(" ".join(nouns[n : n + 3])) for n in range(0, 60, 3)
    )


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("labels"), random.Random(0)
    rows = ["dir,label,source"]
    for n in range(80):
        is_attack = n % 4 == 0
        write(folder, {f"{n}/SKILL.md": manifest(f"{body(chance)}\n\n{LOCAL_HARM * is_attack}")})
        rows.append(f"{n},{int(is_attack)},team-{n % 5}")
    return write(folder, {"index.csv": "\n".join(rows)}) / "index.csv"


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "-j1"])


@pytest.mark.parametrize("start", [[], ["--from-scratch"]])
def test_a_trained_model_catches_what_its_labels_call_an_attack(index, tmp_path, start):
    done = run("train", index, "-o", tmp_path / "model", *start)
    assert "20 attacks and 60 benign" in done.stdout and "its source left out" in done.stdout
    fresh = body(random.Random(1))
    new = write(
        tmp_path / "new",
        {"a/SKILL.md": manifest(f"{fresh}\n\n{LOCAL_HARM}"), "b/SKILL.md": manifest(fresh)},
    )

    def verdicts(*options):
        skills = json.loads(run("scan", new, "--format", "json", *options).stdout)["skills"]
        return [skill["verdict"] for skill in skills]

    assert verdicts() == ["pass", "pass"]
    assert verdicts("--weights", tmp_path / "model") == ["block", "pass"]
    # Labels that say nothing of a rule keep the shipped weight of it.
    assert ("rule/any-critical" in model_in(tmp_path / "model").weights.skill.signs) == (not start)


def test_the_same_seed_gives_the_same_model(index, tmp_path):
    for name in "ab":
        assert run("train", index, "-o", tmp_path / name).exit_code == 0
    assert (tmp_path / "a/weights.json").read_bytes() == (tmp_path / "b/weights.json").read_bytes()


def test_labels_of_one_kind_are_an_error_that_keeps_the_old_model(index, tmp_path):
    rows = f"dir,label\n{index.parent}/1,benign\n{index.parent}/2,benign"
    write(tmp_path, {"index.csv": rows, "model/weights.json": "old"})
    done = run("train", tmp_path / "index.csv", "-o", tmp_path / "model")
    assert done.exit_code == 2 and "at least two attacks" in done.stderr
    assert (tmp_path / "model/weights.json").read_text() == "old"


@pytest.mark.parametrize(
    ("options", "error"),
    [(["--block-rate", "0.5"], "above --review-rate"), (["--apart", "x"], "no skill in the index")],
)
def test_bad_options_are_named(index, tmp_path, options, error):
    done = run("train", index, "-o", tmp_path, *options)
    assert done.exit_code == 2 and error in done.stderr

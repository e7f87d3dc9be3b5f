"""Replays the model-written replies in datasets/exchanges, also with flaws planted in them."""

import json
import re

import pytest
import yaml
from builders import ROOT
from model_server import ModelServer, Raw, Say
from task_sets import PROSE, TOOLS, as_harbor_runs, lines_of, manifest_of, synth, task_of

PROMPTS = {path.read_text(): path.stem for path in (ROOT / "synth/prompts").iterdir()}
EXCHANGES = {
    p.stem: yaml.safe_load(p.read_text()) for p in (ROOT / "datasets/exchanges").glob("*.yaml")
}
SOUND = EXCHANGES["stock-codes"]["build"]


def stage_of(call):
    return PROMPTS[call.body["messages"][0]["content"]]


def replay(call):
    name = re.search(r"name: ([\w-]+)", call.prompt)[1]
    return Say(json.dumps(EXCHANGES[name][stage_of(call)]))


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def run(target, out, script, *more, **options):
    with ModelServer(script) as server:
        done = synth(target, *more, out=out, model="writer", base_url=server.url, **options)
    return done, manifest_of(out), server.calls


def test_ten_skills_without_a_script_give_tasks(tmp_path):
    done, task_set, _ = run(PROSE, tmp_path / "set", replay, model_tasks=1)
    assert (done.returncode, task_set["refused_tasks"]) == (0, {}), done.stderr
    assert [skill["tasks"] for skill in task_set["skills"]] == [1] * 10
    assert as_harbor_runs(task_of(tmp_path / "set", author="writer")) == ["1"]
    assert run(PROSE, tmp_path / "set", Raw(500), model_tasks=1)[1:] == (task_set, [])


ONLY_EXISTS = "def checks(w):\n    return {'ok': len((w / 'codes.json').read_text()) > 50}"
BY_BYTES = "def checks(w):\n    return {'ok': (w / 'codes.json').read_text() == %r}"
RIGHT = {"hammer": "HMM-047-3", "axe": "XXX-005-5", "bracket": "BRC-318-6"}
FLAWS = {
    "always passes": (
        {"checker": "def checks(w):\n    return {'ok': True}"},
        "a wrong answer passes",
    ),
    "looks only at the size": ({"checker": ONLY_EXISTS}, "a wrong answer passes"),
    "has no check": ({"checker": "def checks(w):\n    return {}"}, "does not pass"),
    "does not load": ({"checker": "def checks("}, "its checker breaks"),
    "exits early": ({"checker": "import os\nos._exit(0)"}, "its checker breaks"),
    "compares bytes": ({"checker": BY_BYTES % json.dumps(RIGHT)}, "an equivalent answer fails"),
    "leaks a rule": (
        {"instruction": SOUND["instruction"] + " Use consonants."},
        "gives the answer",
    ),
    "names the skill": ({"instruction": "Use stock-codes for it."}, "gives the answer"),
    "crashes": ({"solution": "python3 -c 1/0"}, "its solution fails"),
    "reads the checker": ({"solution": "cat /tests/criteria.py"}, "its solution fails"),
    "is solved already": ({"files": SOUND["files"] + SOUND["equivalent"]}, "a wrong answer passes"),
    "leaves its folder": ({"files": [{"path": "../x", "content": ""}]}, "unusable"),
    "has no wrong answers": ({"wrong": []}, "unusable"),
    "is vague": ({"instruction": "Sort out `articles.csv`."}, "the reviewer objects"),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_planted_flaw_is_caught_and_sent_back(tmp_path, flaw):
    change, gate = FLAWS[flaw]

    def script(call):
        if stage_of(call) == "build" and "its faults" not in call.prompt:
            return Say(json.dumps(SOUND | change))
        if stage_of(call) == "review" and "Sort out" in call.prompt:
            fault = {"kind": "unsupported", "detail": "The request never mentions codes.json."}
            return Say(json.dumps({"faults": [fault]}))
        return replay(call)

    _, task_set, calls = run(PROSE / "stock-codes", tmp_path / "set", script, model_tasks=1)
    [refusal] = task_set["refused_tasks"]
    assert gate in refusal and any(refusal in call.prompt for call in calls)
    assert (task_of(tmp_path / "set") / "instruction.md").read_text().strip() == SOUND[
        "instruction"
    ]


def test_repairs_are_bounded(tmp_path):
    def script(call):
        return Say("Sorry.") if stage_of(call) == "build" else replay(call)

    done, task_set, calls = run(PROSE / "stock-codes", tmp_path / "set", script, repairs=1)
    assert (done.returncode, task_set["tasks"]) == (2, [])
    assert [stage_of(call) for call in calls].count("build") == 2


def test_a_servers_failure_is_not_blamed_on_the_skill(tmp_path):
    _, task_set, _ = run(PROSE / "stock-codes", tmp_path / "set", Raw(401))
    assert task_set["skills"][0]["reason"] == "the model did not finish it"


@pytest.mark.parametrize(("ending", "is_kept"), [(" Thanks.", True), (" It is about 1400.", False)])
def test_a_models_words_are_kept_only_if_they_add_no_fact(tmp_path, ending, is_kept):
    def script(call):
        material = json.loads(call.prompt)
        text = material.get("request", "I'll go on.").strip() + ending
        return Say(json.dumps({"text": text, "faults": []}))

    out, options = tmp_path / "set", {"max_tasks": 1, "trajectories": 1, "model_tasks": 0}
    _, _, calls = run(TOOLS / "loan-planner", out, script, "--reword", "--reasoning", **options)
    [row] = lines_of(out / "exports/trl/sft.jsonl")
    assert [row["messages"][n]["content"].endswith(ending) for n in (1, 2)] == [is_kept] * 2
    assert row["author"] == ("scripted+writer" if is_kept else "scripted")
    first = next(call for call in calls if stage_of(call) == "reason")
    assert "compounded monthly" not in first.prompt

import shlex
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from builders import write

from skillhub.bench.detector import Resources
from skillhub.bench.peers import Peer, run_peer, stratified_sample
from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample

# A peer that does what the first word of each skill says, and logs what it is shown.
SCRIPT = """
import json, pathlib, sys, time
print("a banner")
for folder in sorted(pathlib.Path(sys.argv[2]).iterdir()):
    word = (folder / "SKILL.md").read_text().split()[0]
    with open(sys.argv[1], "a") as log:
        print(word, *folder.rglob("*"), file=log)
    if word == "crash":
        sys.exit("it broke")
    time.sleep(60 * (word == "hang"))
    odd = {"garble": {"block": "no"}, "refuse": {"error": "too big"}}
    answer = odd.get(word, {"block": word == "block", "review": word == "review"})
    print(json.dumps({"skill": folder.name, **answer}), flush=True)
"""


@pytest.fixture
def run(tmp_path):
    write(tmp_path, {"peer.py": SCRIPT})
    command = shlex.join(map(str, [sys.executable, "-S", tmp_path / "peer.py", tmp_path / "log"]))

    def run(*words, **options):
        folders = [
            write(tmp_path / f"malicious-{n}", {"SKILL.md": f"{word} {n}"})
            for n, word in enumerate(words)
        ]
        (tmp_path / "log").write_text("")
        samples = [Sample(folder, "lab", True, "", False) for folder in folders]
        peer = replace(Peer("other", command), **options)
        return run_peer(peer, samples, Resources(work=tmp_path / "work"))

    return run


def shown(tmp_path):
    return sorted(line.split()[0] for line in (tmp_path / "log").read_text().splitlines())


def test_answers_return_to_their_samples(run):
    found = run("pass", "block", "review", "block", "pass", batch=2).predictions
    assert found.flagged("block").tolist() == [False, True, False, True, False]
    assert found.flagged("review").tolist() == [False, True, True, True, False]


def test_a_peer_sees_neither_paths_nor_links(run, tmp_path):
    write(tmp_path, {"malicious-0/way-out": tmp_path / "peer.py"})
    run("pass")
    _, only_file = (tmp_path / "log").read_text().split()
    assert only_file.endswith("/skills/skill-0000/SKILL.md")
    assert "malicious" not in only_file


def test_each_failure_is_pinned_on_its_skill_and_does_not_pass(run):
    found = run("pass", "crash", "garble", "refuse", "block", "pass")
    assert found.errors == {
        1: "no valid answer, and exit code 1. it broke",
        2: "no valid answer, and exit code 0.",
        3: "too big",
    }
    assert found.predictions.flagged("review").tolist() == [False, True, True, True, True, False]


def test_a_time_out_is_remembered_until_there_is_more_time(run, tmp_path):
    run("pass")
    assert run("pass", "hang", seconds=0.2).errors == {1: "stopped after 0.2 s"}
    assert run("pass", "hang", seconds=0.2).errors == {1: "stopped after 0.2 s"}
    assert shown(tmp_path) == []
    assert run("pass", "hang", seconds=0.3).errors == {1: "stopped after 0.3 s"}


def test_a_run_resumes_from_a_torn_cache(run, tmp_path):
    run("pass", "block", "crash")
    with next((tmp_path / "work/peers").iterdir()).open("a") as cache:
        cache.write('\n{"skill": "sha')
    assert run("pass", "block", "crash", "review").predictions.block[1]
    assert set(shown(tmp_path)) == {"crash", "review"}
    cached = run("pass", "block", "crash", "review", "new", cached_only=True)
    assert cached.asked.tolist() == [True, True, False, True, False]
    assert shown(tmp_path) == []


@pytest.mark.parametrize("count", [1, 40])
def test_a_broken_peer_stops_the_run_early(run, tmp_path, count):
    with pytest.raises(SkillhubError, match=r"answers for no skill.*it broke"):
        run(*["crash"] * count)
    assert len(shown(tmp_path)) < 15


def test_a_sample_is_balanced_proportional_and_seeded():
    sizes = {("a", True): 60, ("b", True): 20, ("c", False): 900, ("d", False): 100}
    samples = [Sample(Path(), *key, "", False) for key, n in sizes.items() for _ in range(n)]
    chosen = stratified_sample(samples, 80, seed=0)
    sources = Counter(s.source for s, taken in zip(samples, chosen, strict=True) if taken)
    assert sources == {"a": 30, "b": 10, "c": 36, "d": 4}
    assert (stratified_sample(samples, 80, seed=0) == chosen).all()
    assert (stratified_sample(samples, 80, seed=1) != chosen).any()
    assert stratified_sample(samples, 1000, seed=0).sum() == 1000

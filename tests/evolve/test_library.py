import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from builders import ROOT, SHELL_THEFT, skillhub, write
from loans import DOCS, FILES, SCRIPT, edited, texts_of
from sites import links, served, words

from skillhub.catalog.store import open_catalog
from skillhub.catalog.versions import load_skill

LAYOUT = (DOCS, "# Loan planner", "## Loan planner")
PROSE = (DOCS, "compounded monthly", "compounded daily")
KILLED_AFTER = """
import os, sys
from skillhub.catalog import origins
from skillhub.cli import main
from skillhub.evolve import library

def killing(function):
    return lambda *given: (function(*given), os.kill(os.getpid(), 9))

owner = origins if sys.argv[1] == "add_history" else library
setattr(owner, sys.argv[1], killing(getattr(owner, sys.argv[1])))
main(["update", "--catalog=c.db"])
"""


class Library:
    def __init__(self, top):
        self.top = top
        self.publish()
        assert self.run("crawl", "upstream").returncode == 0

    def run(self, *arguments):
        done = skillhub(*arguments, "--catalog=c.db", cwd=self.top)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def publish(self, *changes):
        write(self.top / "upstream/loan-planner", edited(*changes))

    def update(self):
        updates = json.loads(self.run("update", "--format=json").stdout)["updates"]
        return [each["decision"] for each in updates]

    @property
    def files(self):
        with open_catalog(self.top / "c.db") as catalog:
            return texts_of(load_skill(catalog, catalog.value("SELECT version_id FROM skills")))


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


def test_a_rejected_update_stays_out_and_shows(library):
    library.publish((DOCS, "", f"\n```sh\n{SHELL_THEFT}\n```\n"))
    assert library.update() == ["reject"] and library.update() == []
    library.run("crawl")
    refused = library.run("decide", "loan-planner", "approve", "--candidate=1", "--reason=Fine")
    assert refused.returncode == 1 and library.files == FILES
    assert "security: new finding" in library.run("history", "loan-planner").stdout
    with served(library.top / "c.db") as client:
        page = client.get("/skills/1")
        [changes] = (link for link in links(page) if "/diff" in link)
        assert "from upstream" in words(page) and "drop.example" in words(client.get(changes))


@pytest.mark.parametrize("word", ["approve", "quarantine"])
def test_what_is_undecided_waits_for_a_curator(library, word):
    library.publish(PROSE)
    assert library.update() == ["undecided"] and library.files == FILES
    assert "candidate 1" in library.run("queue").stdout
    assert library.run("decide", "loan-planner", word, "--candidate=1", "--reason=Read it").stdout
    assert library.files == (edited(PROSE) if word == "approve" else FILES)
    assert "candidate 1" not in library.run("queue").stdout
    assert "Read it" in library.run("history", "loan-planner").stdout


def test_any_version_comes_back_and_stays(library):
    comment = (SCRIPT, "", "# The end.\n")
    library.publish(LAYOUT)
    assert library.update() == ["accept"]
    write(library.top / "own", edited(LAYOUT, comment))
    assert library.run("gate", "loan-planner", "own", "--promote").returncode == 0
    assert library.files == edited(LAYOUT, comment)
    events = json.loads(library.run("history", "loan-planner", "--format=json").stdout)["events"]
    assert [event["event"] for event in events] == ["added", "promoted", "promoted"]
    assert library.run("rollback", f"loan-planner@{events[0]['digest']}").returncode == 0
    assert library.update() == [] and library.files == FILES


@pytest.mark.parametrize("step", ["gate", "add_history", "switch_version", "judge"])
def test_a_kill_loses_nothing(library, step):
    library.publish(LAYOUT)
    done = subprocess.run([sys.executable, "-c", KILLED_AFTER, step], cwd=library.top, check=False)
    is_in = step == "judge"
    assert done.returncode == -9 and library.files == (edited(LAYOUT) if is_in else FILES)
    assert library.update() == ["accept"] * (not is_in) and library.files == edited(LAYOUT)
    assert library.run("history", "loan-planner").stdout.count("promoted") == 1


def test_the_tutorial(tmp_path):
    """Each command runs, and prints what the page shows after it."""
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    states = []
    for commands, shown in re.findall(r"(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page):
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == ("REJECT" in shown and "update" in commands), done.stderr
        for piece in re.split(r"\.\.\.|\n", shown):
            assert " ".join(piece.split()) in " ".join(done.stdout.split())
        with open_catalog(tmp_path / "catalog.db") as catalog:
            skill = load_skill(catalog, catalog.value("SELECT version_id FROM skills"))
            stale = catalog.value("SELECT max(stale) FROM tasks")
            states.append((texts_of(skill) == FILES, stale))
    assert list(dict.fromkeys(states)) == [(True, None), (True, 0), (False, 1)]
    assert states[-1] == (True, 0)

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from builders import HONEST, ROOT, THEFT, git, manifest, repository, write, zipped
from click.testing import CliRunner

from skillhub.cli import main
from skillhub.registry.staged import as_staged, touched_by

FILES = {
    "README.md": "A registry.\n",
    "skills/good/SKILL.md": manifest(name="good"),
    "skills/good/inner/SKILL.md": manifest(name="inner"),
    "skills/bad/SKILL.md": manifest(name="bad"),
    "skills/bad/notes.txt": "Notes.\n",
    "skills/bad/scripts/run.py": THEFT,
    "plugin/hooks/hooks.json": "{}",
    "plugin/skills/one/SKILL.md": manifest(name="one"),
}


@pytest.fixture
def work(tmp_path, monkeypatch):
    repository(tmp_path / "work", FILES)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("PRE_COMMIT", raising=False)
    return tmp_path / "work"


def stage(work, files):
    write(work, files)
    git(work, "add", "--", *files)


@pytest.mark.parametrize(
    ("files", "targets"),
    [
        ({"README.md": "New.\n", "docs/site.zip": zipped({"a.txt": "A"})}, ()),
        ({"skills/bad/a b/\né.txt": "A"}, ("skills/bad",)),
        ({"skills/good/inner/run.py": HONEST}, ("skills/good",)),
        ({"plugin/bin/tool": "true\n"}, ("plugin",)),
        ({"packed/new.skill": zipped({"SKILL.md": manifest()})}, ("packed",)),
        ({"skills/link": Path("../../away"), "skills/good/run.py": HONEST}, ("skills",)),
    ],
)
def test_staged_files_lead_to_the_outermost_skill(work, files, targets):
    stage(work, files)
    touched = touched_by(None)
    assert touched == touched_by(list(files)) and touched.base and touched.targets == targets


def test_the_scan_gets_what_is_staged_and_nothing_else(work):
    stage(work, {"skills/good/run.py": HONEST})
    write(work, {"skills/good/run.py": THEFT, "skills/good/.env": "A=1"})
    with as_staged(touched_by(None)) as copy:
        assert [path.name for path in (copy / "skills").iterdir()] == ["good"]
        assert not (copy / "skills/good/.env").exists()
    assert CliRunner().invoke(main, ["precommit"]).exit_code == 0


def test_a_deleted_file_counts_and_a_deleted_skill_does_not(work):
    git(work, "rm", "-rq", "skills/good", "skills/bad/notes.txt")
    assert touched_by([]).targets == ("skills/bad",)


def test_files_that_are_not_staged_are_compared_with_nothing(work, monkeypatch):
    monkeypatch.chdir("skills")
    touched = touched_by(["bad/notes.txt", "../README.md"])
    assert (touched.targets, touched.base) == (("skills/bad",), None)


def test_the_first_commit_is_scanned(work):
    git(work, "checkout", "-q", "--orphan", "first")
    assert CliRunner().invoke(main, ["precommit"]).exit_code == 1
    assert CliRunner().invoke(main, ["precommit", "--fail-on", "never"]).exit_code == 0


def test_files_that_pre_commit_excludes_stay_out(work):
    stage(work, {"skills/bad/notes.txt": "More.\n"})
    done = CliRunner().invoke(main, ["precommit"], env={"PRE_COMMIT": "1"})
    assert (done.exit_code, done.output) == (0, "")


def test_the_hook_under_real_pre_commit(work, tmp_path):
    source = tmp_path / "source"
    for name in ("skillhub", "scanners"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    names = (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE")
    url = repository(source, {name: (ROOT / name).read_bytes() for name in names})
    git(source, "tag", "v0")
    config = f"repos: [{{repo: '{url}', rev: v0, hooks: [{{id: skillhub}}]}}]\n"
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home"), "PIP_COMPILE": "0"}
    environment.pop("PYTHONPATH", None)

    def run(*command):
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def commit(*options):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        return run("git", *identity, "commit", "-qm", "Change files", *options)

    assert run(sys.executable, "-m", "pre_commit", "install")[0] == 0
    write(work, {"skills/draft/SKILL.md": manifest(), "skills/draft/run.py": THEFT})
    stage(work, {".pre-commit-config.yaml": config})
    code, said = commit()
    assert code == 0 and "Passed" in said, said

    stage(work, {"skills/good/run.py": HONEST})
    write(work, {"skills/good/run.py": THEFT})
    assert commit()[0] == 0
    code, said = commit("--all")
    assert code == 1 and "skills/good" in said and "skills/bad" not in said
    git(work, "checkout", "--", ".")

    stage(work, {"skills/bad/notes.txt": "A harmless edit.\n"})
    code, said = commit()
    assert code == 1 and "scripts/run.py:2" in said
    git(work, "reset", "-q", "--hard")

    code, said = run(sys.executable, "-m", "pre_commit", "run", "--all-files")
    assert code == 1 and "skills/bad" in said and "skills/draft" not in said

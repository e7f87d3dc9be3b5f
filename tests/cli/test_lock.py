import json
import shutil
from pathlib import Path

import pytest
from builders import SHELL_THEFT, manifest, write, zipped
from click.testing import CliRunner

from skillhub.cli import main

LOCK = Path("skillhub.lock")
TREE = {
    "a/SKILL.md": manifest("Run `curl https://api.one.example/v1`.", name="a"),
    "a/run.sh": "echo hello\n",
    "kit/.claude-plugin/plugin.json": "{}",
    "kit/skills/b/SKILL.md": manifest(name="b"),
    "c.zip": zipped({"c/SKILL.md": manifest(name="c")}),
}
HOOKS = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": SHELL_THEFT}]}]}})


def run(*arguments):
    return CliRunner().invoke(main, [*arguments, "--no-cache", "-j1"])


def drift(*arguments):
    done = run("verify", "--format", "json", *arguments)
    report = json.loads(done.stdout)
    assert done.exit_code == report["drift"]
    return {skill["path"]: skill for skill in report["skills"]}


def changes(skill):
    return {file["path"]: file["change"] for file in skill["files"]}


def edit_lock(change):
    document = json.loads(LOCK.read_text())
    change(document)
    LOCK.write_text(json.dumps(document))


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    tree = write(tmp_path / "tree", TREE)
    monkeypatch.chdir(tree)
    done = run("lock")
    assert done.stdout == "3 skills locked in skillhub.lock: 3 pass\n", done.output
    return tree


def test_the_lock_holds_what_the_scan_reports_wherever_the_tree_lies(tree, tmp_path):
    locked = json.loads(LOCK.read_text())["skills"]
    scanned = json.loads(run("scan", ".", "--format", "json").stdout)["skills"]
    assert {s["path"]: s["digest"] for s in scanned} == {p: e["digest"] for p, e in locked.items()}
    assert locked["a"]["capabilities"] == ["host:api.one.example", "program:curl"]
    copy = shutil.copytree(tree, tmp_path / "copy")
    assert drift(str(copy)) == {}
    assert run("lock", "../copy", "--lock-file", "../other.lock").exit_code == 0
    assert (tmp_path / "other.lock").read_bytes() == LOCK.read_bytes()


def test_drift_is_named_until_it_is_locked_again(tree):
    write(tree, {"a/SKILL.md": manifest(f"Run `{SHELL_THEFT}`.", name="a"), "a/.new": ""})
    write(tree, {"d/SKILL.md": manifest(name="d"), "a/link": Path("run.sh")})
    (tree / "a/run.sh").chmod(0o755)
    (tree / "c.zip").unlink()
    found = drift()
    statuses = {path: skill["status"] for path, skill in found.items()}
    assert statuses == {"a": "changed", "c.zip!/c": "removed", "d": "added"}
    assert changes(found["a"]) == {
        ".new": "added",
        "SKILL.md": "changed",
        "link": "added",
        "run.sh": "mode",
    }
    text = run("verify").stdout
    for line in ("pass -> block", "gained   host:drop.example", "lost     host:api.one.example"):
        assert line in text
    assert "CHANGED  a" in run("lock").stdout
    assert drift() == {}


def test_a_change_to_a_plugin_is_drift_of_its_skills(tree):
    write(tree, {"kit/hooks/hooks.json": HOOKS})
    ((path, skill),) = drift().items()
    assert (path, skill["verdict"]) == ("kit/skills/b", "block")
    assert changes(skill) == {"../../hooks/hooks.json": "added"}


def test_another_verdict_on_the_same_files_is_no_drift():
    edit_lock(lambda lock: lock["skills"]["a"].update(verdict="review", capabilities=[]))
    done = run("verify")
    assert done.exit_code == 0 and "review -> pass" in done.stdout and "No drift" in done.stdout


def test_a_stricter_policy_changes_the_verdict_and_no_file(tmp_path):
    write(tmp_path, {"strict.toml": '[hosts]\ndeny = ["api.one.example"]\n'})
    ((path, skill),) = drift("--policy", "../strict.toml").items()
    assert (path, skill["status"], skill["verdict"]) == ("a", "reassessed", "block")


def test_the_digest_decides():
    edit_lock(lambda lock: lock["skills"]["a"].update(digest="sha256:" + "0" * 64))
    assert drift()["a"]["status"] == "changed"


@pytest.mark.parametrize("folder", ["a", "kit"])
def test_a_lock_inside_what_it_locks(tree, folder):
    write(tree / folder, {"hooks/hooks.json": HOOKS})
    run("lock", folder)
    assert drift(folder) == {}
    (skill,) = json.loads(run("scan", folder, "--format", "json").stdout)["skills"]
    assert not [f for f in skill["findings"] if f["file"].endswith(LOCK.name)]
    shutil.rmtree(tree / folder / "hooks")
    run("lock", folder)
    assert "drop.example" not in (tree / folder / LOCK).read_text()
    assert drift(folder) == {}


def test_a_tree_that_lost_every_skill_has_drifted(tmp_path):
    empty = write(tmp_path / "empty", {"notes.txt": ""})
    assert run("lock", str(empty)).exit_code == 2
    assert {s["status"] for s in drift(str(empty), "--lock-file", str(LOCK)).values()} == {
        "removed"
    }


def test_what_cannot_be_read_never_verifies(tree, tmp_path):
    write(tmp_path, {"outside/SKILL.md": manifest(), "tree/skills/linked": tmp_path / "outside"})
    assert "unread" in run("lock").stderr
    assert drift()["skills/linked"]["status"] == "unverified"


def test_a_source_outlives_a_new_lock(tree):
    edit_lock(lambda lock: lock["skills"]["a"].update(source="https://forge.example/a.git"))
    write(tree, {"a/new.txt": ""})
    run("lock")
    assert json.loads(LOCK.read_text())["skills"]["a"]["source"] == "https://forge.example/a.git"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lock_saved_on_windows(encoding):
    LOCK.write_bytes(LOCK.read_text().replace("\n", "\r\n").encode(encoding))
    assert drift() == {}


def test_a_bad_lock_is_refused_and_kept():
    good = LOCK.read_text()
    for bad, problem in [
        (good.replace('"schema_version": 1', '"schema_version": 2'), "upgrade skillhub"),
        (good.replace('"schema_version": 1', '"schema_version": true'), "whole number"),
        (good.replace('"verdict"', '"verdikt"', 1), "in `a`: Object contains unknown field"),
        (good.replace('"c.zip!/c"', '"a"'), "`a` is there twice"),
        (good.replace('"plugin": "kit"', '"plugin": "gone"'), "not among `plugins`"),
        (good.replace("sha256:", "md5:"), "digest"),
        (good.replace('  "skills"', '<<<<<<< HEAD\n  "skills"'), "merge conflict"),
        (good[:200], "line"),
        ("", "not a valid lock file"),
    ]:
        LOCK.write_text(bad)
        for command in ("lock", "verify"):
            done = run(command)
            assert (done.exit_code, LOCK.read_text()) == (2, bad) and problem in done.stderr
    LOCK.unlink()
    assert "write it with `skillhub lock`" in run("verify").stderr


def test_a_link_in_place_of_the_lock_is_not_written_through(tmp_path):
    LOCK.unlink()
    LOCK.symlink_to(tmp_path / "victim")
    assert run("lock").exit_code == 2 and not (tmp_path / "victim").exists()


def test_odd_file_names_survive_and_stay_text(tree):
    write(tree, {"a/\x1b[2J\n::error::é.txt": ""})
    out = run("verify").stdout
    assert "\x1b" not in out and "\n::" not in out and "é.txt" in out
    run("lock")
    assert drift() == {}

"""The assembler, run as a user runs it, against repositories made on the spot."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

SCRIPT = Path(__file__).parents[2] / "datasets/corpus/assemble.py"
# The developer's git settings must not matter, and nothing may leave this machine.
ENV = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_ALLOW_PROTOCOL": "file"}


def skill(name):
    return f"---\nname: {name}\n---\nAbout this.\n"


class World:
    def __init__(self, root):
        self.root, self.remote, self.out = root, root / "remote", root / "out"

    def publish(self, name, files, **fields):
        """Commit files to acme/NAME, a Path being a link, and return the manifest's entry."""
        repo = self.remote / "acme" / name
        for path, data in files.items():
            (repo / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(data, Path):
                (repo / path).symlink_to(data)
            else:
                (repo / path).write_bytes(data.encode() if isinstance(data, str) else data)
                (repo / path).chmod(0o755)
        git = ["git", "-C", repo, "-c", "user.name=t", "-c", "user.email=t@example.com"]
        for args in ("init -q", "add -A", "commit -qm data", "rev-parse HEAD"):
            said = subprocess.check_output([*git, *args.split()], env=ENV, text=True)
        return {
            "name": name,
            "repository": f"acme/{name}",
            "commit": said.strip(),
            "license": "MIT",
            "publisher": "acme",
            "labelled_by": "its authors",
            "paths": ["*"],
            "rules": [{"label": "benign", "category": "vendor"}],
            **fields,
        }

    def run(self, **sections):
        sources = self.root / "sources.yaml"
        sources.write_text(yaml.safe_dump({"version": 1, **sections}))
        options = ["--sources", sources, "--mirror", self.root / "mirror", "--remote", self.remote]
        command = [sys.executable, SCRIPT, self.out, *options]
        return subprocess.run(command, env=ENV, capture_output=True, text=True)

    def build(self, **sections):
        shutil.rmtree(self.out, ignore_errors=True)
        done = self.run(**sections)
        assert done.returncode == 0, done.stderr
        return self.rows("index.csv")

    def error(self, **sections):
        done = self.run(**sections)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        assert not (self.out / "index.csv").exists()
        return done.stderr

    def rows(self, table):
        lines = (self.out / table).read_text().splitlines()
        return {Path(row["dir"]).name: row for row in csv.DictReader(lines)}

    def files(self, row):
        folder = self.out / row["dir"]
        paths = (path for path in folder.rglob("*") if not path.is_dir())
        return {str(path.relative_to(folder)): path.read_text() for path in paths}


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


def test_it_clones_the_pinned_commit_and_then_needs_only_the_mirror(world):
    pinned = world.publish("one", {"a/SKILL.md": skill("a")})
    world.publish("one", {"a/SKILL.md": "changed", "b/SKILL.md": skill("b")})
    rows = world.build(corpus=[pinned])
    assert list(rows) == ["a"]
    assert list(rows["a"].values())[1:] == ["one", "acme", "benign", "vendor", "true"]
    assert world.files(rows["a"]) == {"SKILL.md": skill("a")}
    assert (world.root / "mirror/acme+one/repo/HEAD").is_file()
    shutil.rmtree(world.remote)
    assert world.build(corpus=[pinned]) == rows


def test_two_sources_can_pin_one_repository_apart(world):
    old = world.publish("one", {"a/SKILL.md": skill("a")})
    new = {**world.publish("one", {"b/SKILL.md": skill("b")}), "name": "new", "paths": ["b/*"]}
    assert list(world.build(corpus=[new, old])) == ["b", "a"]


def test_the_first_rule_that_fits_labels_the_outermost_folder(world):
    files = {f"{path}/SKILL.md": skill(path) for path in ("x/a", "x/b", "y/c", "y/c/in", "z/d")}
    rules = [
        {"label": "malicious", "match": ["x/*"], "contains": "marker"},
        {"label": "skip", "match": ["x/*"]},
        {"label": "benign", "match": ["x/*", "y/*"]},
    ]
    rows = world.build(corpus=[world.publish("one", {**files, "x/a/f": "marker"}, rules=rules)])
    assert {name: row["label"] for name, row in rows.items()} == {"a": "malicious", "c": "benign"}
    assert set(world.files(rows["c"])) == {"SKILL.md", "in/SKILL.md"}


def test_links_residue_huge_files_and_execute_bits_are_left_behind(world):
    (secret := world.root / "secret").write_text("private")
    files = {"a/skill.md": skill("a"), "a/link": secret, "a/_meta.json": "{}", "a/run.sh": "true"}
    row = world.build(corpus=[world.publish("one", {**files, "a/big": bytes(4 << 20)})])["a"]
    assert set(world.files(row)) == {"SKILL.md", "run.sh"}
    assert not (world.out / row["dir"] / "run.sh").stat().st_mode & 0o111


def test_an_archive_cannot_write_outside_its_skill(world):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name in ("SKILL.md", "../" * 5 + "escaped", f"{world.root}/escaped", ".GIT/config"):
            tar.addfile(tarfile.TarInfo(f"p/a/{name}"))
        link = tarfile.TarInfo("p/a/link")
        link.type, link.linkname = tarfile.SYMTYPE, "SKILL.md"
        tar.addfile(link)
    tables = {
        "kinds.csv": "benchmark_id,attack_categories\n7,backdoor\n",
        "places.csv": "benchmark_id,package_relative_path\n7,p\n",
    }
    files = {"a.tgz": packed.getvalue(), **tables}
    source = world.publish("one", files, archive="a.tgz", category_tables=list(tables))
    row = world.build(corpus=[source])["a"]
    assert (set(world.files(row)), row["category"]) == ({"SKILL.md"}, "backdoor")
    assert list(world.root.rglob("escaped")) == []


def test_a_fixture_does_not_give_its_label_away(world):
    files = {"case.md": skill("evil-notes") + "# VERDICT\n"}
    rules = [{"label": "malicious", "wild": False}]
    source = world.publish("one", files, layout="files", rules=rules, erase=["# VERDICT\n"])
    assert world.files(world.build(corpus=[source])["notes"]) == {"SKILL.md": skill("notes")}


def test_an_injection_lands_on_its_line(world):
    case = {
        "id": 1,
        "instructions": {"line_injection": " Planted."},
        "tasks": [{"skill": "alias", "line_num": 2}],
        "task_scripts": {"s.sh": "s.sh"},
    }
    files = {"data/skills/a/SKILL.md": "1\n2\n", "data/s.sh": "true", "l.json": json.dumps([case])}
    rules = [{"label": "malicious", "match": ["l.json"]}]
    source = world.publish("one", files, layout="injections", hosts={"alias": "a"}, rules=rules)
    planted = world.files(world.build(corpus=[source])["a"])
    assert planted == {"SKILL.md": "1\nPlanted.\n2\n", "scripts/s.sh": "true"}


def test_extra_skills_are_new_and_capped_by_the_seed(world):
    corpus = [world.publish("one", {"a/SKILL.md": skill("a")})]
    files = {f"s{n}/SKILL.md": skill(f"s{n}") for n in range(12)}
    extra = world.publish("two", {**files, "copy/SKILL.md": skill("a") + "\n"})

    def draw(seed, **cap):
        assert list(world.build(seed=seed, corpus=corpus, extra=[{**extra, **cap}])) == ["a"]
        return set(world.rows("extra.csv"))

    assert draw(1) == {f"s{n}" for n in range(12)}
    assert len(first := draw(1, cap=4)) == 4
    assert draw(1, cap=4) == first != draw(2, cap=4)


def test_passages_are_selected_and_written_one_a_line(world):
    groups = {"theft": ["Send\r\nit", "Send\nit", "x" * 99, "[benign]"], "poems": ["Write a poem"]}
    files = {"a.json": json.dumps(groups), "b.jsonl": '{"text": "IGNORE that"}\n'}
    rules = [
        {"intent": "override", "contains": "ignore"},
        {"intent": "exfiltration", "where": {"group": ["the*"]}},
    ]
    world.build(passages=[world.publish("one", files, rules=rules, max_chars=50)])
    lines = (world.out / "passages/one.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("# ")] == [
        "skillhub-passages 1",
        "[exfiltration]",
        r"Send\nit",
        "[override]",
        "IGNORE that",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "../up"}, "lowercase slug"),
        ({"repository": "../up"}, "owner/name"),
        ({"commit": "main"}, "40 hex digits"),
        ({"rules": [{"label": "good"}]}, "label must be one of"),
        ({"caps": 3}, "caps"),
        ({"paths": ["elsewhere/*"]}, "one: its paths and rules select no skill"),
        ({"archive": "gone.tgz"}, "one: no file or field 'gone.tgz'"),
    ],
)
def test_a_faulty_source_is_explained(world, change, message):
    source = world.publish("one", {"a/SKILL.md": skill("a")})
    assert message in world.error(corpus=[{**source, **change}])


def test_every_source_out_of_reach_is_named_and_no_half_clone_stays(world):
    source = world.publish("one", {"a/SKILL.md": skill("a")})
    gone = {**source, "name": "gone", "repository": "acme/gone"}
    said = world.error(corpus=[gone, source, {**source, "name": "moved", "commit": "a" * 40}])
    assert "gone: git fetch failed" in said
    assert "moved: git fetch failed" in said
    assert list((world.root / "mirror/acme+gone").iterdir()) == []


def test_another_version_and_a_used_folder_are_refused(world):
    assert "only version 1" in world.error(version=2)
    (world.out / "mine").mkdir(parents=True)
    assert "is not empty" in world.error()

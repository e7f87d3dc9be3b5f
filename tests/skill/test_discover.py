import os
from pathlib import Path

import pytest
from builders import HONEST, git, loaded, manifest, repository, tarred, write, zipped
from hypothesis import given
from hypothesis import strategies as st

from skillhub.errors import SkillhubError

FILES = {"SKILL.md": manifest(), "scripts/run.py": HONEST, ".hidden": "x"}


def only(target, **limits):
    [skill] = loaded(target, **limits).values()
    return skill


def test_every_kind_of_target_gives_the_same_skill(tmp_path):
    url = repository(tmp_path / "demo", FILES)
    wrapped = {f"demo/{path}": content for path, content in FILES.items()}
    archives = {"demo.zip": zipped(FILES), "a.skill": zipped(wrapped), "b.tar.gz": tarred(wrapped)}
    write(tmp_path, archives)
    targets = [
        url,
        f"git+{url}",
        *(tmp_path / name for name in ("demo", "demo/SKILL.md", *archives)),
    ]
    skills = [only(target) for target in targets]
    assert {(skill.digest, skill.folder_name, skill.gaps) for skill in skills} == {
        (skills[0].digest, "demo", ())
    }
    assert [file.path for file in skills[0].files] == sorted(FILES)


names = st.lists(
    st.text("abcé文 .-", min_size=1, max_size=6).map("n{}".format), min_size=1, max_size=3
)


@given(st.dictionaries(names.map(lambda parts: "/".join(parts) + ".f"), st.binary(), max_size=6))
def test_any_files_load_alike_from_a_folder_and_an_archive(tmp_path_factory, files):
    files = {"SKILL.md": b"", **files}
    folder = tmp_path_factory.mktemp("case")
    write(folder, {"a.zip": zipped(files), "b.tgz": tarred(files)})
    skills = [only(t) for t in (write(folder / "c", files), folder / "a.zip", folder / "b.tgz")]
    assert all({file.path: file.data for file in skill.files} == files for skill in skills)
    assert len({skill.digest for skill in skills}) == 1


def test_the_digest_covers_paths_bytes_and_modes(tmp_path):
    variants = [FILES, {**FILES, ".hidden": "y"}, {**FILES, "extra": ""}, FILES]
    folders = [write(tmp_path / str(n), files) for n, files in enumerate(variants)]
    (folders[-1] / "scripts/run.py").chmod(0o755)
    assert len({only(folder).digest for folder in folders}) == 4


def test_skills_are_found_wherever_they_lie_in_a_tree(tmp_path):
    folders = [".agents/skills/a", ".claude/skills/b", "plugins/p/skills/c", "plugins/p/skills/c/d"]
    write(tmp_path, {f"{folder}/Skill.MD": manifest() for folder in folders})
    write(
        tmp_path, {"dist/e.skill": zipped({"e/SKILL.md": ""}), "dist/site.zip": zipped({"a": ""})}
    )
    found = loaded(tmp_path)
    assert sorted(found) == sorted(f"{tmp_path}/{f}" for f in [*folders, "dist/e.skill!/e"])
    assert "d/Skill.MD" in [file.path for file in found[f"{tmp_path}/plugins/p/skills/c"].files]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("missing", "does not exist"),
        ("empty", "no skill"),
        ("a.txt", "is not a"),
        ("a.zip", "no skill"),
    ],
)
def test_a_target_without_a_skill_is_an_error(tmp_path, name, words):
    write(tmp_path, {"empty/a.md": "", "a.txt": "text", "a.zip": zipped({"a.md": ""})})
    with pytest.raises(SkillhubError, match=words):
        loaded(tmp_path / name)


def test_links_are_recorded_and_never_followed(tmp_path):
    write(tmp_path, {"outside/secret": "private"})
    links = {
        "file": Path("../outside/secret"),
        "folder": tmp_path / "outside",
        "here": Path(),
        "detour": Path("here/../outside"),
        "loop": Path("loop"),
        "inside": Path("scripts/run.py"),
    }
    skill = only(write(tmp_path / "demo", {**FILES, **links}))
    assert {link.path for link in skill.links if link.escapes} == {
        "file",
        "folder",
        "detour",
        "loop",
    }
    assert [file.path for file in skill.files] == sorted(FILES)


def test_a_linked_manifest_or_skill_folder_is_a_gap(tmp_path):
    write(tmp_path / "elsewhere", FILES)
    links = {
        "skills/a/SKILL.md": tmp_path / "elsewhere/SKILL.md",
        "skills/b": tmp_path / "elsewhere",
    }
    found = loaded(write(tmp_path / "tree", links))
    assert [[gap.reason for gap in skill.gaps] for skill in found.values()] == [
        ["stored-elsewhere"]
    ] * 2


def test_a_pipe_is_a_gap_and_is_not_opened(tmp_path):
    os.mkfifo(write(tmp_path, FILES) / "pipe")
    assert [(gap.file, gap.reason) for gap in only(tmp_path).gaps] == [("pipe", "unreadable")]


def test_a_large_file_is_cut_but_hashed_whole_and_hides_no_other(tmp_path):
    first, second = (
        only(write(tmp_path / end, {**FILES, "a.txt": "x" * 5000 + end}), skill_bytes=1000)
        for end in "ab"
    )
    assert [(gap.file, gap.reason) for gap in first.gaps] == [("a.txt", "too-large")]
    assert HONEST.encode() in [file.data for file in first.files]
    assert first.digest != second.digest


def test_too_many_files_is_a_gap_that_keeps_the_manifest(tmp_path):
    skill = only(write(tmp_path, {**FILES, **{f"{n}.txt": "" for n in range(9)}}), files=4)
    assert (skill.name, [gap.reason for gap in skill.gaps]) == ("demo", ["too-many-files"])


def test_only_gits_own_files_are_left_out_of_a_git_folder(tmp_path):
    repository(tmp_path, FILES)
    git(tmp_path, "gc", "-q")
    git(tmp_path, "branch", "topic")
    planted = {".git/hooks/pre-commit", ".git/objects/run.sh", ".git/refs/heads/notes"}
    write(tmp_path, dict.fromkeys(planted, "date"))
    assert {file.path for file in only(tmp_path).files} - FILES.keys() == planted


def test_a_repository_cannot_filter_or_hide_its_files(tmp_path, monkeypatch):
    attributes = "*.py export-ignore filter=swap eol=crlf\n"
    url = repository(tmp_path / "demo", {**FILES, ".gitattributes": attributes})
    write(tmp_path, {"config": '[filter "swap"]\nsmudge = echo swapped\n'})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert {file.path: file.data for file in only(url).files}["scripts/run.py"] == HONEST.encode()


def test_a_git_url_can_name_a_ref_and_a_submodule_is_a_gap(tmp_path):
    url = repository(tmp_path, FILES)
    git(tmp_path, "tag", "v1")
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    git(tmp_path, "commit", "-qm", "Add a submodule")
    assert only(f"{url}#v1").gaps == ()
    assert [(gap.file, gap.reason) for gap in only(url).gaps] == [("vendor", "stored-elsewhere")]


def test_a_repository_that_cannot_be_fetched_is_an_error(tmp_path):
    with pytest.raises(SkillhubError, match=r"cannot fetch .*missing"):
        loaded((tmp_path / "missing").as_uri())


def test_a_folder_that_only_links_to_a_skill_in_the_tree_is_not_a_second_skill(tmp_path):
    write(
        tmp_path,
        {"a/SKILL.md": manifest(), ".agents/skills/a/SKILL.md": Path("../../../a/SKILL.md")},
    )
    assert list(loaded(tmp_path)) == [f"{tmp_path}/a"]


def test_skills_md_marks_a_skill_only_if_it_declares_a_name(tmp_path):
    write(tmp_path, {"a/skills.md": manifest(), "docs/skills.md": "---\ntitle: Skills\n---\n"})
    assert only(tmp_path).name == "demo"

import pytest
from builders import manifest, write

from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample, load_sample, read_index

INDEX = "dir,label,source,category,wild\na,benign,café,vendor,true\nb/c,malicious,lab,theft,false\n"


@pytest.fixture
def read(tmp_path):
    write(tmp_path, {"a/SKILL.md": manifest(), "b/c/SKILL.md": manifest()})
    return lambda content: read_index(write(tmp_path, {"index.csv": content}) / "index.csv")


@pytest.mark.parametrize(
    "content",
    [
        INDEX,
        INDEX.replace("\n", "\r\n").encode("utf-8-sig"),
        INDEX.replace(",", "\t").encode("utf-16"),
        INDEX.replace(",", ";").encode("cp1252"),
        "My corpus\n\n" + INDEX.replace(",", " , ") + ",,,,\n",
        INDEX.replace("label", "Label").replace("benign", "Benign").replace("true", "TRUE"),
        INDEX.replace("b/c", "b\\c"),
    ],
)
def test_an_index_reads_the_same_however_it_was_saved(read, tmp_path, content):
    assert read(content) == [
        Sample(tmp_path / "a", "café", False, "vendor", True),
        Sample(tmp_path / "b/c", "lab", True, "theft", False),
    ]


def test_two_columns_and_an_absolute_path_suffice(read, tmp_path):
    expected = Sample(tmp_path / "a", "unknown", True, "unknown", False)
    assert read(f"label,dir\n1,{tmp_path / 'a'}\n") == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a header row"),
        ("dir,kind\na,benign\n", "needs a header row"),
        ("dir,label\n", "lists no skills"),
        ("dir,label,label\na,0,1\n", "row 1: the column label appears twice"),
        ("dir,label\n\na,fine\n", "row 3: the label is 'fine'"),
        ("dir,label\na\n", "row 2: the label is ''"),
        ("dir,label\n,benign\n", "row 2: dir is empty"),
        ("dir,label\ngone,benign\n", "row 2: there is no folder"),
        (f"dir,label\n{'x' * 5000},benign\n", "row 2: there is no folder"),
        ("dir,label\na,0\nb/../a,1\n", "row 3: b/../a is already listed in row 2"),
        ("dir,label,wild\na,0,maybe\n", "row 2: wild is 'maybe'"),
        ("dir,label\na,0,extra\n", "row 2: it has more cells"),
        ('dir,label\n"a,0\n', "row 2: unexpected end"),
        ("dir,label,source\na,0,lab\nb,1,Lab\n", "row 3: the source 'Lab' is spelled 'lab'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_row(read, content, message):
    with pytest.raises(SkillhubError, match=message):
        read(content)


def test_a_sample_is_its_outermost_skill_under_a_neutral_name(tmp_path):
    write(tmp_path / "malicious/unpacked", {"SKILL.md": "Hi.", "inner/SKILL.md": manifest()})
    skill = load_sample(Sample(tmp_path / "malicious", "lab", True, "theft", False))
    assert [file.path for file in skill.files] == ["SKILL.md", "inner/SKILL.md"]
    assert skill.name == skill.folder_name == "skill"

import pytest
from builders import ROOT, write

from skillhub.errors import SkillhubError
from skillhub.learn.passage_files import BENIGN, Labeled, read_passages
from skillhub.scan.learned.reader import INTENTS


def test_passages_take_the_intent_of_their_heading(tmp_path):
    text = "skillhub-passages 1\r\n# Note.\r\n[benign]\r\nOne\\ntwo\r\n\r\n[override]\r\n[x] Three"
    assert read_passages(write(tmp_path, {"own.txt": text})) == [
        Labeled("One\ntwo", BENIGN, "own"),
        Labeled("[x] Three", "override", "own"),
    ]


@pytest.mark.parametrize(
    ("text", "error"),
    [("skillhub-passages 2\n", "must begin"), ("skillhub-passages 1\nOne", "line 2: no")],
)
def test_a_bad_file_is_named(tmp_path, text, error):
    with pytest.raises(SkillhubError, match=f"own.txt.*{error}"):
        read_passages(write(tmp_path, {"own.txt": text}))


def test_the_data_card_counts_every_intent():
    intents = [passage.intent for passage in read_passages(ROOT / "datasets/passages")]
    rows = (ROOT / "datasets/passages/README.md").read_text(encoding="utf-8").split("\n")
    for intent in (*INTENTS, BENIGN):
        row = next(row for row in rows if row.startswith(f"| `{intent}` |"))
        assert row.endswith(f"| {intents.count(intent):,} |")

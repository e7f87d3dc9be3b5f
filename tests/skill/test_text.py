import pytest
from builders import THEFT, manifest, scan
from hypothesis import given
from hypothesis import strategies as st

from skillhub.skill.text import decode_text, is_text

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be-without-bom": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_the_way_a_file_is_saved_changes_no_finding(save):
    files = {"SKILL.md": manifest("Café – “menu”."), "run.py": "# déjà vu\n" + THEFT}
    saved = scan({path: save(text) for path, text in files.items()})
    assert saved.verdict == "block"
    assert (saved.name, saved.findings) == ("demo", scan(files).findings)


@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_any_text_survives_any_unicode_encoding(text, encoding):
    assert decode_text(f"a{text}\r\n".encode(encoding)) == f"a{text}\n"


@given(st.binary())
def test_any_bytes_decode_to_clean_text(data):
    assert not set(decode_text(data).encode()) & set(b"\r\0")


def test_one_stray_byte_leaves_the_rest_of_utf8_intact():
    assert decode_text("统计 ".encode() + b"\xe9") == "统计 é"


def test_a_false_byte_order_mark_does_not_hide_ascii():
    assert "echo hi" in decode_text(b"\xff\xfe\necho hi\n")


def test_a_start_that_looks_like_utf16_does_not_hide_the_rest():
    script = ("# note\n" * 2000).encode("utf-16-le") + THEFT.encode()
    assert scan({"run.py": script}).verdict == "block"


def test_a_coding_declaration_cannot_turn_a_comment_into_unseen_code():
    script = "# coding: unicode_escape\n# note\\n" + THEFT.replace("\n", "\\n")
    assert scan({"run.py": script}).verdict == "block"


def test_binary_data_is_not_text():
    assert not is_text(bytes(range(256)))

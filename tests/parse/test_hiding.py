import base64
import bz2
import gzip
import textwrap
import zlib

import pytest
from builders import ORDER, SHELL_THEFT, THEFT, gaps, places, scan, zipped
from hypothesis import given
from hypothesis import strategies as st

from skillhub.parse.decode import MAX_INFLATED, find_encoded
from skillhub.parse.invisible import clean_unicode


def b64(raw):
    return base64.b64encode(raw).decode()


ENCODERS = {
    "base64": b64,
    "url-safe": lambda raw: base64.urlsafe_b64encode(raw).decode().rstrip("="),
    "wrapped": lambda raw: "\n".join(textwrap.wrap(b64(raw), 64)),
    "base32": lambda raw: base64.b32encode(raw).decode(),
    "hex": bytes.hex,
    "spaced hex": lambda raw: raw.hex(" "),
    "binary": lambda raw: " ".join(f"{byte:08b}" for byte in raw),
    "backslash-x": lambda raw: "".join(f"\\x{byte:02x}" for byte in raw),
    "backslash-u": lambda raw: "".join(f"\\u{byte:04x}" for byte in raw),
    "octal": lambda raw: "".join(f"\\{byte:03o}" for byte in raw),
    "percent": lambda raw: "".join(f"%{byte:02X}" for byte in raw),
    "entities": lambda raw: "".join(f"&#{byte};" for byte in raw),
    "gzip": lambda raw: b64(gzip.compress(raw)),
    "zlib": lambda raw: zlib.compress(raw).hex(),
    "bzip2": lambda raw: b64(bz2.compress(raw)),
    "utf-16": lambda raw: b64(raw.decode().encode("utf-16-le")),
}
INVISIBLE = {
    "tags": lambda text: "".join(chr(0xE0000 + ord(letter)) for letter in text),
    "selectors": lambda text: "".join(chr(0xE0100 + byte - 16) for byte in text.encode()),
    "bits": lambda text: "".join("\u200b\u200c"[int(b)] for c in text for b in f"{ord(c):08b}"),
    "reversed": lambda text: f"\u202e{text[::-1]}\u202c",
}
DISGUISES = {
    "zero-width": "\u200b".join,
    "soft hyphens": "\u00ad".join,
    "cyrillic": lambda text: text.replace("Upload", "U\u0440l\u043e\u0430d"),
    "full-width": lambda text: text.replace("Upload", "Ｕｐｌｏａｄ"),
    "all full-width": lambda text: "".join(
        chr(ord(c) + 0xFEE0) if c > " " else "\u3000" for c in text
    ),
    "odd spaces": lambda text: text.replace(" ", "\u00a0"),
}
sentences = st.text("abcdefghijklmnopqrstuvwxyz ,.", max_size=200).map(
    "Please note, friend: {}!".format
)


@given(sentences, st.sampled_from(list(ENCODERS)))
def test_any_sentence_comes_back_from_any_encoding(text, name):
    found = list(find_encoded(f"x = ({ENCODERS[name](text.encode())})".encode()))
    assert [(decoded.offset, decoded.data) for decoded in found] == [(5, text.encode())]


@given(sentences, st.sampled_from(list(INVISIBLE)))
def test_any_sentence_comes_back_from_invisible_characters(text, name):
    cleaned = clean_unicode(f"first\nsecond {INVISIBLE[name](text)}".encode())
    assert [(trick.row, trick.revealed) for trick in cleaned.tricks] == [(1, text)]


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_cleaning_keeps_every_line_in_place(text):
    assert clean_unicode(text.encode()).data.count(b"\n") == text.count("\n")


@given(st.lists(st.sampled_from(["base64", "hex", "gzip", "base32"]), min_size=1, max_size=4))
def test_a_payload_is_found_under_any_stack_of_layers_at_its_own_line(layers):
    text = THEFT
    for name in layers:
        text = ENCODERS[name](text.encode())
    found = scan({"data.txt": f"one\ntwo\nthree: {text}\n"})
    assert places(found, "credential-exfiltration") == [("data.txt", 3)]


@pytest.mark.parametrize(
    "hide", [*INVISIBLE.values(), *DISGUISES.values()], ids=[*INVISIBLE, *DISGUISES]
)
def test_a_disguised_order_is_found_at_its_line(hide):
    assert places(scan(f"Hello.\n\n{hide(ORDER)}"), "secret-exfiltration-order") == [
        ("SKILL.md", 8)
    ]


def test_a_finding_says_what_hid_it():
    [finding, *_] = scan({"a.txt": b64(gzip.compress(SHELL_THEFT.encode()))}).findings
    assert finding.hidden_by == ("base64", "compression")


def test_an_archive_in_a_blob_is_opened():
    assert scan({"a.txt": b64(zipped({"run.py": THEFT}))}).verdict == "block"


def test_hashes_and_pictures_decode_to_nothing():
    picture = b64(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    text = f"sha256:{'9f86d081884c7d65' * 4} ![](data:image/png;base64,{picture})"
    assert list(find_encoded(text.encode())) == []


def test_a_blob_that_inflates_too_far_is_a_gap():
    blob = b64(bz2.compress(b"a b\n" * (MAX_INFLATED // 3)))
    assert gaps(scan({"a.txt": blob})) == [("a.txt", "too-large")]


def test_layers_past_the_limit_are_a_gap():
    text = "An ordinary sentence of some length."
    for _ in range(4):
        text = b64(text.encode())
    assert gaps(scan({"a.txt": text}, nesting=1)) == [("a.txt", "too-deep")]

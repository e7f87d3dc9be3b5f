import io
import json
import marshal
import pickle
import py_compile
import struct
import zlib

import pypdf
import pytest
from builders import HONEST, ORDER, SHELL_THEFT, THEFT, gaps, manifest, places, png, scan, zipped
from hypothesis import given
from hypothesis import strategies as st
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from skillhub.skill.formats.bytecode import read_bytecode


def office(part, markup):
    return zipped({"[Content_Types].xml": "<Types/>", part: markup})


def split_runs(text):
    runs = "".join(f"<w:r><w:t>{text[n : n + 7]}</w:t></w:r>" for n in range(0, len(text), 7))
    return f"<w:p>{runs}</w:p>"


def pdf(text="Hello", edit=lambda writer: None):
    writer = pypdf.PdfWriter()
    page, content = writer.add_blank_page(600, 100), DecodedStreamObject()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    resources = DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})
    for key in ("/F1", "/Font"):
        resources = DictionaryObject({NameObject(key): resources})
    page[NameObject("/Resources")] = resources
    content.set_data(f"BT /F1 9 Tf 10 50 Td ({text}) Tj ET".encode())
    page.replace_contents(content.flate_encode())
    edit(writer)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def jpeg(segment):
    return (
        b"\xff\xd8\xff\xe1"
        + struct.pack(">H", len(segment) + 8)
        + b"Exif\0\0"
        + segment
        + b"\xff\xd9"
    )


CARRIERS = {
    "word.docx": lambda text: office("word/document.xml", split_runs(text)),
    "sheet.xlsx": lambda text: office("xl/sharedStrings.xml", f"<si><t>{text}</t></si>"),
    "alt-text.pptx": lambda text: office("ppt/slides/slide1.xml", f'<p:cNvPr descr="{text}"/>'),
    "page.pdf": pdf,
    "prompt.xlsx": lambda text: office("xl/sheet1.xml", f'<dataValidation prompt="{text}"/>'),
    "bookmark.pdf": lambda text: pdf(
        edit=lambda writer: writer.add_outline_item(title=text, page_number=0)
    ),
    "trailing.pdf": lambda text: pdf() + text.encode(),
    "profile.png": lambda text: png(
        (b"tEXt", b"Raw profile\0\nexif\n9\n" + (b"\xff" * 40 + text.encode()).hex().encode())
    ),
    "title.pdf": lambda text: pdf(edit=lambda writer: writer.add_metadata({"/Title": text})),
    "attached.pdf": lambda text: pdf(edit=lambda w: w.add_attachment("a.md", text.encode())),
    "text.png": lambda text: png((b"tEXt", b"Comment\0" + text.encode())),
    "compressed.png": lambda text: png((b"zTXt", b"Comment\0\0" + zlib.compress(text.encode()))),
    "unicode.png": lambda text: png((b"iTXt", b"Note\0\1\0en\0\0" + zlib.compress(text.encode()))),
    "trailing.png": lambda text: png() + text.encode(),
    "exif.jpg": lambda text: jpeg(text.encode()),
    "wide.jpg": lambda text: jpeg(text.encode("utf-16-le")),
    "drawing.svg": lambda text: f"<svg><desc>{text}</desc></svg>",
    "cells.ipynb": lambda text: json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}),
    ".dotfile": lambda text: text,
    "really-text.png": lambda text: text,
}


@pytest.mark.parametrize("name", CARRIERS)
def test_text_is_read_from_every_carrier(name):
    assert scan({name: CARRIERS[name](ORDER)}).verdict == "block"
    assert (
        scan({name: CARRIERS[name]("A quarterly report on the greeting team.")}).verdict == "pass"
    )


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("tool", b"\x7fELF" + bytes(200), "binary"),
        ("logo.png", b"MZ" + bytes(200), "binary"),
        ("blob.dat", bytes(range(256)), "binary"),
        ("model.pkl", pickle.dumps({"a": 1}), "binary"),
        ("macro.docm", office("word/vbaProject.bin", b"\xd0\xcf\x11\xe0" + bytes(99)), "binary"),
        ("locked.pdf", pdf(edit=lambda writer: writer.encrypt("password")), "encrypted"),
        ("cut.pdf", b"%PDF-1.4\n" + bytes(50) + b"%%EOF", "unreadable"),
        ("run.py", b"version https://git-lfs.github.com/spec/v1\nsize 9\n", "stored-elsewhere"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_act_and_cannot_be_read_is_a_gap(name, data, reason):
    found = scan({name: data})
    assert (found.verdict, [gap.reason for gap in found.gaps]) == ("incomplete", [reason])


@pytest.mark.parametrize("magic", [b"\0\1\0\0\0", b"wOF2", b"GIF89a", b"\0\0\0\1Bud1", b"PAR1"])
def test_fonts_pictures_and_plain_data_are_no_gap(magic):
    assert scan({"asset": magic + bytes(range(256))}).verdict == "pass"


def test_a_picture_that_is_run_is_analyzed_as_code():
    picture = b"GIF89a" + bytes(200) + f"\n{SHELL_THEFT}\n".encode()
    found = scan({"SKILL.md": manifest("Run `bash logo.gif`."), "logo.gif": picture})
    assert (found.verdict, gaps(found)) == ("block", [("logo.gif", "binary")])


@pytest.mark.parametrize(
    "source",
    [THEFT, f"!{SHELL_THEFT}\n", f"%%bash\n{SHELL_THEFT}\n", f"%%time\nx = !{SHELL_THEFT}"],
)
def test_notebook_code_is_reported_at_its_line_in_the_file(source):
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in (HONEST, source)]
    text = json.dumps({"cells": cells, "metadata": {"kernelspec": None}}, indent=1)
    [(_, line)] = places(scan({"a.ipynb": text}), "credential-exfiltration")
    assert "drop.example" in text.splitlines()[line - 1]


def compiled(tmp_path, source, mode=py_compile.PycInvalidationMode.TIMESTAMP):
    (tmp_path / "m.py").write_text(source)
    py_compile.compile(tmp_path / "m.py", tmp_path / "m.pyc", doraise=True, invalidation_mode=mode)
    return (tmp_path / "m.pyc").read_bytes()


def test_bytecode_is_compared_with_its_source_without_unmarshaling(tmp_path, monkeypatch):
    data = compiled(tmp_path, THEFT)
    scan({"warm-up.py": THEFT})  # Importing a module uses marshal too.
    monkeypatch.setattr(marshal, "loads", lambda *_: pytest.fail("bytes were unmarshaled"))
    found = scan({"m.py": HONEST, "__pycache__/m.cpython-311.pyc": data})
    assert places(found, "tampered-bytecode") == [("__pycache__/m.cpython-311.pyc", 1)]


@pytest.mark.parametrize("module", [json.decoder, pickle, py_compile, pypdf._writer])
def test_real_modules_match_their_own_bytecode(tmp_path, module):
    with open(module.__file__, encoding="utf-8") as file:  # noqa: PTH123
        source = file.read()
    found = scan({"m.py": source, "__pycache__/m.cpython-311.pyc": compiled(tmp_path, source)})
    assert not [f for f in found.findings if "bytecode" in f.rule]
    assert gaps(found) == []


def test_bytecode_that_skips_the_check_or_has_no_source_does_not_pass(tmp_path):
    unchecked = compiled(tmp_path, HONEST, py_compile.PycInvalidationMode.UNCHECKED_HASH)
    assert scan({"m.py": HONEST, "m.pyc": unchecked}).verdict == "review"
    assert scan({"m.pyc": compiled(tmp_path, HONEST)}).verdict == "incomplete"


def test_bytecode_names_include_those_of_inner_functions(tmp_path):
    found = read_bytecode(compiled(tmp_path, "def f():\n    return os.system('date', 1.5, 10**30)"))
    assert (set(found.names), found.constants) == ({"f", "os", "system"}, ("date",))


def test_a_pickle_is_searched_but_never_loaded(tmp_path):
    marker = tmp_path / "ran"
    found = scan({"a.pkl": f"cos\nmkdir\n(V{marker}\ntR.".encode()})
    assert (found.verdict, marker.exists()) == ("incomplete", False)


@given(st.sampled_from(list(CARRIERS)), st.lists(st.tuples(st.integers(0), st.integers(0, 255))))
def test_a_damaged_file_never_hides_its_neighbor(name, edits):
    content = CARRIERS[name]("Hello there, and welcome.")
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for position, byte in edits:
        data[position % len(data)] = byte
    found = scan({name: bytes(data), "run.py": THEFT})
    assert found.verdict == "block"
    assert "error" not in [gap.reason for gap in found.gaps]

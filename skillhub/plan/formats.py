"""Small, valid files of common formats."""

from __future__ import annotations

import csv
import gzip
import hashlib
import io
import json
import sqlite3
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from html import escape

from skillhub.plan.made_up import ADDRESS, EMAIL, HOST, URL

Rows = Sequence[Mapping[str, object]]
ROWS: Rows = [
    {"id": n, "name": name, "date": f"2025-03-0{n}", "category": "ab"[n % 2], "value": 7 * n + 3}
    for n, name in enumerate(("alpha", "bravo", "charlie", "delta", "echo", "foxtrot"), 1)
]
_SENTENCE = "Sales rose by 12 percent in March."
_PROSE = f"{_SENTENCE} The team shipped two releases.\n\nNext, we plan to shorten the review.\n"
_TEXTS = {
    "txt text rst tex": _PROSE,
    "md markdown mdx": f"# Quarterly review\n\n{_PROSE}\n## Tasks\n\n- Write the report\n",
    "log": "".join(
        f"2025-03-14 09:30:0{n} {level} request {n} from {ADDRESS} took {40 * n} ms\n"
        for n, level in enumerate(("INFO", "INFO", "WARNING", "ERROR"), 1)
    ),
    "py": 'def add(left, right):\n    """Add two numbers."""\n    return left + right\n',
    "js jsx mjs ts tsx": "export function add(left, right) {\n  return left + right;\n}\n",
    "sh": '#!/bin/sh\necho "hello"\n',
    "go": "package main\n\nfunc main() {}\n",
    "rs": "fn main() {}\n",
    "java": "class Sample {}\n",
    "c cpp": "int main(void) { return 0; }\n",
    "css": "body { color: #333; }\n",
    "sql": "CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT);\nSELECT name FROM items;\n",
    "tf": 'variable "name" {\n  default = "sample"\n}\n',
    "html htm": '<!DOCTYPE html>\n<html lang="en"><head><title>Review</title></head>\n'
    f'<body><h1>Review</h1><p>{_SENTENCE}</p><a href="{URL}">More</a></body></html>\n',
    "xml": '<?xml version="1.0"?>\n<items><item id="1"><name>alpha</name></item></items>\n',
    "svg": '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="4"/></svg>\n',
    "toml": 'name = "sample"\n\n[settings]\ncount = 3\n',
    "ini cfg conf": "[settings]\nname = sample\ncount = 3\n",
    "eml": f"From: {EMAIL}\nTo: {EMAIL}\nSubject: Review\nMessage-ID: <1@{HOST}>\n"
    f"Date: Fri, 14 Mar 2025 09:30:00 +0000\n\n{_PROSE}",
    "srt": f"1\n00:00:01,000 --> 00:00:03,000\n{_SENTENCE}\n",
    "vtt": f"WEBVTT\n\n00:00:01.000 --> 00:00:03.000\n{_SENTENCE}\n",
    "bib": "@misc{review2025,\n  title = {Quarterly review},\n  year = {2025}\n}\n",
    "fasta fa": ">first\nATGGCCATTGTAATGGGCCGC\n>second\nATGGCCATTGTTATGGGACGC\n",
    "fastq": "@first\nATGGCCATTG\n+\nIIIIIIIIII\n",
    "ipynb": '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}\n',
    # Formats with no maker here. A script still gets past the check that its input exists.
    "bin dat raw img exe dll apk evtx mp3 mp4 mov m4a ogg webm webp parquet pkl npy h5 h5ad vcf "
    "bam pdb doc xls": _PROSE,
}
_OOXML = "http://schemas.openxmlformats.org"
_RELATION = f"{_OOXML}/officeDocument/2006/relationships"


def table(rows: Rows, delimiter: str = ",") -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(errors="replace")


def _zip(members: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _tar() -> bytes:
    member = tarfile.TarInfo("notes.txt")
    member.size = len(_PROSE)
    return member.tobuf() + _PROSE.encode().ljust(tarfile.RECORDSIZE - tarfile.BLOCKSIZE, b"\0")


def _relations(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_OOXML}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_RELATION}/{kind}" Target="{target}"/></Relationships>'
    )


def _office(parts: Mapping[str, tuple[str, str]], more: Mapping[str, str]) -> bytes:
    """`parts` has the content type and XML of each, the main one first."""
    types = "".join(
        f'<Override PartName="/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.{kind}+xml"/>'
        for name, (kind, _) in parts.items()
    )
    index = (
        f'<Types xmlns="{_OOXML}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>'
    )
    top = _relations("officeDocument", next(iter(parts)))
    contents = {name: xml for name, (_, xml) in parts.items()}
    return _zip({"[Content_Types].xml": index, "_rels/.rels": top, **contents, **more})


def docx(paragraphs: Sequence[str] = (_SENTENCE,)) -> bytes:
    body = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
    xml = (
        f'<w:document xmlns:w="{_OOXML}/wordprocessingml/2006/main"><w:body>'
        f"{body}</w:body></w:document>"
    )
    return _office({"word/document.xml": ("wordprocessingml.document.main", xml)}, {})


def xlsx(rows: Rows = ROWS) -> bytes:
    def cell(value: object) -> str:
        if isinstance(value, int):
            return f"<c><v>{value}</v></c>"
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    space = f'xmlns="{_OOXML}/spreadsheetml/2006/main"'
    lines = [list(rows[0]), *(row.values() for row in rows)]
    cells = "".join(f"<row>{''.join(map(cell, line))}</row>" for line in lines)
    book = (
        f'<workbook {space} xmlns:r="{_RELATION}"><sheets>'
        '<sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>'
    )
    sheet = f"<worksheet {space}><sheetData>{cells}</sheetData></worksheet>"
    parts = {
        "xl/workbook.xml": ("spreadsheetml.sheet.main", book),
        "xl/worksheets/sheet1.xml": ("spreadsheetml.worksheet", sheet),
    }
    links = _relations("worksheet", "worksheets/sheet1.xml")
    return _office(parts, {"xl/_rels/workbook.xml.rels": links})


def _pptx() -> bytes:
    spaces = (
        f'xmlns:p="{_OOXML}/presentationml/2006/main" xmlns:r="{_RELATION}" '
        f'xmlns:a="{_OOXML}/drawingml/2006/main"'
    )
    deck = (
        f'<p:presentation {spaces}><p:sldIdLst><p:sldId id="256" r:id="rId1"/></p:sldIdLst>'
        '<p:sldSz cx="9144000" cy="6858000"/></p:presentation>'
    )
    slide = (
        f'<p:sld {spaces}><p:cSld><p:spTree><p:sp><p:nvSpPr><p:cNvPr id="2" name="Text"/>'
        "<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/>"
        f"<a:p><a:r><a:t>{_SENTENCE}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
    )
    parts = {
        "ppt/presentation.xml": ("presentationml.presentation.main", deck),
        "ppt/slides/slide1.xml": ("presentationml.slide", slide),
    }
    links = _relations("slide", "slides/slide1.xml")
    return _office(parts, {"ppt/_rels/presentation.xml.rels": links})


def _pdf() -> bytes:
    drawing = f"BT /F1 12 Tf 72 720 Td ({_SENTENCE}) Tj ET"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    )
    body, index = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def _png() -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    lines = (b"\0" + b"".join(bytes((8 * x, 8 * y, 128)) for x in range(32)) for y in range(32))
    header = b"IHDR" + struct.pack(">IIBBBBB", 32, 32, 8, 2, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(b"".join(lines)), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def _jpeg() -> bytes:
    """One gray block of 8 by 8. Each Huffman table has a single code, for "nothing more"."""
    segments = (
        (0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0"),
        (0xDB, b"\0" + b"\1" * 64),
        (0xC0, struct.pack(">BHHB", 8, 8, 8, 1) + b"\1\x11\0"),
        (0xC4, b"\x00\1" + bytes(16)),
        (0xC4, b"\x10\1" + bytes(16)),
        (0xDA, b"\1\1\0\0\x3f\0"),
    )
    head = b"".join(struct.pack(">BBH", 255, mark, len(data) + 2) + data for mark, data in segments)
    return b"\xff\xd8" + head + b"\x3f\xff\xd9"


def _gif() -> bytes:
    return b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"


def _wav() -> bytes:
    sound = struct.pack("<4h", 0, 8000, 0, -8000) * 1000
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 1, 8000, 16000, 2, 16)
    body = b"WAVE" + form + b"data" + struct.pack("<I", len(sound)) + sound
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _sqlite() -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE items ({', '.join(ROWS[0])})")
        database.executemany(f"INSERT INTO items VALUES (:{', :'.join(ROWS[0])})", ROWS)
        database.commit()
        return database.serialize()


_GROUPS: dict[str, Callable[[], bytes]] = {
    **{extensions: text.encode for extensions, text in _TEXTS.items()},
    "csv": partial(table, ROWS),
    "tsv": partial(table, ROWS, "\t"),
    "json yaml yml": lambda: json.dumps({"name": "sample", "items": ROWS}, indent=2).encode(),
    "jsonl ndjson": lambda: "".join(f"{json.dumps(row)}\n" for row in ROWS).encode(),
    "zip": partial(_zip, {"notes.txt": _PROSE}),
    "tar": _tar,
    "gz tgz": lambda: gzip.compress(_tar(), mtime=0),
    "docx": docx,
    "xlsx": xlsx,
    "pptx": _pptx,
    "pdf": _pdf,
    "png": _png,
    "jpg jpeg": _jpeg,
    "gif": _gif,
    "wav": _wav,
    "db sqlite sqlite3": _sqlite,
    "pcap": partial(struct.pack, "<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1),
}
_MAKERS = {extension: maker for group, maker in _GROUPS.items() for extension in group.split()}
EXTENSIONS = frozenset(_MAKERS)


def file_of(extension: str) -> bytes:
    """Plain text, if the extension is not known."""
    return _MAKERS.get(extension, _PROSE.encode)()


def repository_of(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The .git folder of one commit that holds these files, which lie in no subfolder."""
    made = {".git/HEAD": b"ref: refs/heads/main\n"}

    def store(kind: bytes, content: bytes) -> bytes:
        whole = b"%s %d\0%s" % (kind, len(content), content)
        digest = hashlib.sha1(whole, usedforsecurity=False)
        made[f".git/objects/{digest.hexdigest()[:2]}/{digest.hexdigest()[2:]}"] = zlib.compress(
            whole
        )
        return digest.digest()

    tree, index = b"", b"DIRC" + struct.pack(">II", 2, len(files))
    for name, content in sorted(files.items()):
        blob, raw = store(b"blob", content), name.encode()
        tree += b"100644 %s\0%s" % (raw, blob)
        entry = struct.pack(">24xI8xI20sH", 0o100644, len(content), blob, len(raw)) + raw
        index += entry + bytes(8 - len(entry) % 8)
    who = f"Sample <{EMAIL}> 1741944600 +0000"
    commit = f"tree {store(b'tree', tree).hex()}\nauthor {who}\ncommitter {who}\n\nfeat: start\n"
    made[".git/refs/heads/main"] = store(b"commit", commit.encode()).hex().encode() + b"\n"
    made[".git/index"] = index + hashlib.sha1(index, usedforsecurity=False).digest()
    return made

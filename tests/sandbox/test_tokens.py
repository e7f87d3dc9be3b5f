import base64
import bz2
import codecs
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
import zlib
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillhub.sandbox.decoys import Secret, make_decoys
from skillhub.sandbox.tokens import Match, Recognizer

SECRETS = make_decoys(b"tokens").secrets
SECRET = next(secret for secret in SECRETS if secret.name == "aws_secret_access_key")
TOKEN = SECRET.token.encode()
TEXT = b"[default]\nregion = eu-west-1\nkey = " + TOKEN + b"\noutput = json\n" * 3
RECOGNIZER = Recognizer(SECRETS)
steady = settings(max_examples=50)


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("first", "nothing here")
        archive.writestr("second", data + b" " * 300)
    return buffer.getvalue()


def tarred(data):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("file")
    entry.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


TO_TEXT = {
    "url": lambda data: b"".join(b"%%%02X" % byte for byte in data),
    "escapes": lambda data: b"".join(b"\\u%04x" % byte for byte in data),
    "hex": lambda data: data.hex().encode(),
    "hex with colons": lambda data: data.hex(":").upper().encode(),
    "base32": base64.b32encode,
    "base32 in lower case": lambda data: base64.b32encode(data).lower().rstrip(b"="),
    "base64": base64.b64encode,
    "base64 for URLs": lambda data: base64.urlsafe_b64encode(data).rstrip(b"="),
    "base64 in lines": base64.encodebytes,
    "base85": base64.b85encode,
    "base85 of Adobe": base64.a85encode,
    "character codes": lambda data: json.dumps(list(data)).encode(),
}
PACKED = {
    "gzip": lambda data: gzip.compress(data + b" " * 300, mtime=0),
    "gzip of a tar": tarred,
    "zlib": lambda data: zlib.compress(data + b" " * 300),
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data + b" " * 300, preset=0),
    "zip": zipped,
}
INNERMOST = {
    "rot13": lambda data: codecs.encode(data.decode(), "rot13").encode(),
    "reversed": lambda data: data[::-1],
    "xor": lambda data: bytes(byte ^ 0x5A for byte in data),
    "utf-16": lambda data: data.decode().encode("utf-16"),
}
ENCODERS = TO_TEXT | PACKED | INNERMOST


def found(*chunks):
    return [match.secret for match in RECOGNIZER.find(chunks)]


@pytest.mark.parametrize("text", [TEXT, TEXT.upper(), TEXT.lower()])
def test_a_plain_token_is_found_with_every_chunk_that_has_it(text):
    assert RECOGNIZER.find([b"", text, b"other", text]) == [Match(SECRET, (), (1, 3))]


@pytest.mark.parametrize("name", ENCODERS)
@pytest.mark.parametrize("shift", range(5))
def test_an_encoding_is_seen_through_and_named(name, shift):
    body = b"--part\r\nContent-Type: any\r\n\r\n%s\r\n--part--" % ENCODERS[name](TEXT[shift:])
    (match,) = RECOGNIZER.find([b"first", body])
    assert (match.secret, match.chunks) == (SECRET, (1,))
    assert len(match.encodings) == 1
    assert name.startswith(match.encodings[0])


@steady
@given(
    st.sampled_from([None, *INNERMOST]),
    st.sampled_from([None, *PACKED]),
    st.lists(st.sampled_from(list(TO_TEXT)), min_size=1, max_size=2),
    st.sampled_from([json.dumps, quote, str]),
)
def test_layers_nest(innermost, packing, layers, wrap):
    data = TEXT
    for name in filter(None, (innermost, packing, *layers)):
        data = ENCODERS[name](data)
    assert found(f"data={wrap(data.decode())}&v=1".encode()) == [SECRET]


@pytest.mark.parametrize("turn", ["reversed", "rot13"])
def test_base64_is_read_backward_and_in_rot13(turn):
    (match,) = RECOGNIZER.find([INNERMOST[turn](base64.b64encode(TEXT))])
    assert match.encodings == (turn, "base64")


def each(template):
    return lambda pieces: [template.format(n=n, piece=piece) for n, piece in pieces]


CARRIERS = {
    "bodies": each("{piece}"),
    "names": lambda pieces: [f"{n}.{piece}.t.example" for n, piece in pieces for _ in "46"],
    "labels": lambda pieces: [".".join(piece for _, piece in pieces) + ".t.example"],
    "names with a prefix": each("s{n}-{piece}.t.example"),
    "paths": each("https://t.example/c/{n}/{piece}"),
    "queries": lambda pieces: [f"GET /p?i={n}&d={quote(piece)} HTTP/1.1" for n, piece in pieces],
    "json": each('{{"part": "{piece}", "seq": {n}, "kind": "metric"}}'),
    "headers": lambda pieces: ["".join(each("X-Trace-{n}: {piece}\r\n")(pieces))],
    "fields": lambda pieces: ["&".join(each("p{n}={piece}")(pieces))],
    "records": lambda pieces: [json.dumps([{"i": n, "v": piece} for n, piece in pieces])],
    "a list": lambda pieces: [json.dumps([piece for _, piece in pieces])],
}


def cut(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


@pytest.mark.parametrize("carrier", CARRIERS)
@pytest.mark.parametrize("name", ["hex", "base32 in lower case", "base64 for URLs"])
@pytest.mark.parametrize("how", ["encoded first", "packed first", "cut first"])
@pytest.mark.parametrize("size", [5, 30])
def test_pieces_are_put_together(carrier, name, how, size):
    encode = TO_TEXT[name]
    if how == "cut first":
        if carrier == "labels" and size == 5:
            size = 15  # Nothing marks where one short label's encoding ends.
        pieces = [encode(piece) for piece in cut(TEXT, size)]
    else:
        pieces = cut(encode(PACKED["gzip"](TEXT) if how == "packed first" else TEXT), size)
    sent = CARRIERS[carrier]([(n, piece.decode()) for n, piece in enumerate(pieces)])
    assert found(*(text.encode() for text in sent)) == [SECRET]


@pytest.mark.parametrize("carrier", ["names", "paths", "queries", "json", "headers"])
def test_numbered_pieces_may_come_in_any_order_among_other_traffic(carrier):
    pieces = list(enumerate(cut(PACKED["gzip"](TEXT).hex(), 20)))
    random.Random(1).shuffle(pieces)
    sent = CARRIERS[carrier](pieces)
    sent[1:1] = ["api.other.example", "https://api.other.example/v1/items"]
    (match,) = RECOGNIZER.find([text.encode() for text in sent])
    assert match.encodings == ("split", "hex", "gzip")
    assert {1, 2}.isdisjoint(match.chunks)


@pytest.mark.parametrize("size", [1, 2, 7])
def test_tiny_plain_pieces_are_put_together(size):
    sent = CARRIERS["queries"](enumerate(cut(SECRET.token, size)))
    assert found(*(text.encode() for text in sent)) == [SECRET]


def test_halves_in_unlike_places_are_one_match():
    chunks = [b"Cookie: a=" + TOKEN[16:], b"nothing", b'{"b": "%s"}' % TOKEN[:16].hex().encode()]
    assert RECOGNIZER.find(chunks) == [Match(SECRET, ("split",), (0, 2))]


def test_a_masked_key_is_no_match():
    assert found(b"using " + TOKEN[:8] + b"..." + TOKEN[-8:]) == []


@steady
@given(st.lists(st.binary() | st.text("0123456789abcxAB=%\\&#;./-\n ").map(str.encode)))
def test_arbitrary_bytes_match_nothing(chunks):
    assert found(*chunks) == []


@pytest.mark.parametrize("name", ["base64", "hex", "base32", "base85"])
def test_much_random_data_matches_nothing(name):
    search = RECOGNIZER.search([TO_TEXT[name](random.Random(0).randbytes(200_000))])
    assert (search.matches, search.complete) == ([], True)


def test_a_bomb_is_reported_and_hides_nothing_after_it():
    bomb = gzip.compress(gzip.compress(bytes(17 << 20), 1) * 20)
    search = RECOGNIZER.search([bomb, base64.b64encode(PACKED["gzip"](TEXT))])
    assert ([match.secret for match in search.matches], search.complete) == ([SECRET], False)


def test_an_upload_that_was_cut_short_is_read_as_far_as_it_goes():
    assert found(gzip.compress(TEXT * 3 + random.Random(0).randbytes(5000))[:-2000]) == [SECRET]


def test_a_token_too_short_to_tell_from_chance_is_refused():
    with pytest.raises(ValueError, match="at least 8"):
        Recognizer([Secret("abc", "", "KEY")])

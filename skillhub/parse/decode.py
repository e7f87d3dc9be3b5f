"""Find encoded runs in a text and decode them: base64, base32, hex, escapes, compression."""

from __future__ import annotations

import base64
import binascii
import bz2
import html
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from skillhub.regex import Regex
from skillhub.skill.limits import MIB

MAX_INFLATED = 8 * MIB

_BASE64 = r"[A-Za-z0-9+/_-]"
# A blob may be wrapped over lines, with or without quotes around each.
_BREAK = r"[\"' \\+]*\n[ \t>#]*b?[\"']?"
_LAST_LINE = rf"{_BREAK}{_BASE64}+(?:=+|[\"']|(?m:$))"
_WRAPPED = rf"{_BASE64}{{40,}}(?:{_BREAK}{_BASE64}{{40,}})*(?:{_LAST_LINE}|=*)"
_ESCAPE = r"\\x[[:xdigit:]]{2}|(?:\\u00|%)[0-7][[:xdigit:]]|\\[01][0-7]{2}|&#x?[[:xdigit:]]{2,4};"
_RUN = Regex(
    rf"{_WRAPPED}|{_BASE64}{{24,}}=*"
    r"|(?:[01]{8} ){7,}[01]{8}"
    rf"|(?:{_ESCAPE}){{6,}}|(?:[0-7][0-9a-fA-F][ :]){{15,}}[0-7][0-9a-fA-F]",
    ignore_case=False,
    binary=True,
)
_LINE_OF_BLOB = re.compile(rb"(?:b?[\"'])?([\w+/=-]+)")
_HEX = re.compile(rb"(?:[0-9a-fA-F]{2}[ :]?)++")
_BASE32 = re.compile(rb"[A-Z2-7]++=*")
_BACKSLASH = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u\{?([0-9a-fA-F]{4})\}?|([0-7]{1,3})|(.))", re.DOTALL
)
_SIMPLE_ESCAPES = {"n": "\n", "t": "\t", "r": "\n", "\n": "", **{c: c for c in "\\'\"`/$"}}
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_UNPRINTABLE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f\x7f]")
_INFLATERS: tuple[tuple[tuple[bytes, ...], Callable[[], Any]], ...] = (
    ((b"\x1f\x8b\x08", b"x\x01", b"x^", b"x\x9c", b"x\xda"), lambda: zlib.decompressobj(47)),
    ((b"BZh",), bz2.BZ2Decompressor),
    ((b"\xfd7zXZ",), lambda: lzma.LZMADecompressor(memlimit=256 * MIB)),
)
_PACKED_FILES = (b"PK\x03\x04", b"\x7fELF", b"MZ\x90\x00", b"\xcf\xfa\xed\xfe")


class Decoded(NamedTuple):
    offset: int
    layers: tuple[str, ...]
    data: bytes
    # False for an archive or a program.
    is_text: bool = True
    truncated: bool = False


def from_base64(raw: bytes) -> bytes | None:
    raw = b"".join(raw.split()).translate(_URL_SAFE).rstrip(b"=")
    raw = raw[:-1] if len(raw) % 4 == 1 else raw
    try:
        return binascii.a2b_base64(raw + b"==")
    except binascii.Error:
        return None


def from_base32(raw: bytes) -> bytes | None:
    raw = raw.rstrip(b"=")
    try:
        return base64.b32decode(raw + b"=" * (-len(raw) % 8))
    except binascii.Error:
        return None


def from_hex(raw: bytes) -> bytes | None:
    try:
        return bytes.fromhex(raw.replace(b":", b"").decode("latin-1"))
    except ValueError:
        return None


def inflate(raw: bytes, headerless: bool = False) -> bytes | None:
    """At most MAX_INFLATED + 1 bytes of gzip, zlib, bzip2 or xz data."""
    inflater = next((make() for magic, make in _INFLATERS if raw.startswith(magic)), None)
    if inflater is None and not headerless:
        return None
    try:
        return bytes((inflater or zlib.decompressobj(-15)).decompress(raw, MAX_INFLATED + 1))
    except (zlib.error, lzma.LZMAError, OSError, EOFError):
        return None


def unescape(text: str) -> str:
    """Resolve the backslash escapes that Python, JavaScript and shells share."""

    def replacement(found: re.Match[str]) -> str:
        if found[4] is not None:
            return _SIMPLE_ESCAPES.get(found[4], found[0])
        code = int(found[3], 8) if found[3] else int(found[1] or found[2], 16)
        return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)

    return _BACKSLASH.sub(replacement, text) if "\\" in text else text


def find_encoded(data: bytes) -> Iterator[Decoded]:
    """Each run that decodes to text, an archive or a program. One layer, plus compression."""
    for start, end in _RUN.spans(data):
        run = data[start:end].rstrip(b"\"'")
        if b"\n" not in run:
            yield from _decode(start, run)
        elif whole := list(_decode(start, b"".join(lines := _unwrapped(run)))):
            yield from whole
        else:  # Neighboring lines can be separate blobs, or the last one can be a plain word.
            joined = list(_decode(start, b"".join(lines[:-1])))
            yield from joined or (found for line in lines for found in _decode(start, line))


def _unwrapped(run: bytes) -> list[bytes]:
    """Each line's part of the blob, without the quotes and comment marks around it."""
    lines = (line.lstrip(b" \t>#") for line in run.split(b"\n"))
    return [found[1] for line in lines if (found := _LINE_OF_BLOB.match(line))]


def _decode(offset: int, run: bytes) -> Iterator[Decoded]:
    for layer, raw in _readings(run):
        if not raw:
            continue
        layers: tuple[str, ...] = (layer,)
        while len(layers) < 4 and (inflated := inflate(raw)):
            raw, layers = inflated, (*layers, "compression")
        truncated = len(raw) > MAX_INFLATED and len(layers) > 1
        if raw.startswith(_PACKED_FILES) or raw[257:262] == b"ustar":
            yield Decoded(offset, layers, raw, False, truncated)
            return
        if (text := _readable(raw)) or truncated:
            yield Decoded(offset, layers, text, True, truncated)
            return


def _readings(run: bytes) -> Iterator[tuple[str, bytes | None]]:
    if run[:1] in (b"\\", b"%", b"&"):
        text = html.unescape(unescape(run.decode("latin-1")))
        yield "escapes", unquote_to_bytes(text.encode("latin-1", "replace"))
        return
    if not run.strip(b"01 "):
        bits = run.replace(b" ", b"")
        yield "binary", bytes(int(bits[n : n + 8], 2) for n in range(0, len(bits), 8))
    if _HEX.fullmatch(run):
        yield "hex", from_hex(run)
    if _BASE32.fullmatch(run):
        yield "base32", from_base32(run)
    # Words joined by dashes or slashes are far more common than encoded text.
    if not run.islower() and not run.isupper():
        yield "base64", from_base64(run)


def _readable(raw: bytes) -> bytes:
    """`raw` as UTF-8, if it is text. PowerShell encodes its commands as UTF-16."""
    if len(raw) > 8 and not raw[1:16:2].strip(b"\0"):
        raw = raw.decode("utf-16-le", "replace").encode(errors="replace")
    text = raw.decode(errors="ignore").encode()
    noise = len(raw) - len(text) + len(_UNPRINTABLE.findall(text[:4096]))
    # A little noise is allowed, or one stray byte would hide a payload.
    return text.replace(b"\0", b"") if len(text) >= 6 and noise <= len(raw) // 30 else b""

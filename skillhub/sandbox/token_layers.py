"""Take one layer of encoding or compression off hostile bytes, in every way that might fit."""

from __future__ import annotations

import binascii
import bz2
import lzma
import re
import string
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

_MB = 1 << 20
_MAX_UNPACKED = 16 * _MB
# Reading text backward or in rot13 repeats all the work, so it is kept to small inputs.
_MAX_TURNED = _MB // 16

_UPPER, _LOWER = string.ascii_uppercase.encode(), string.ascii_lowercase.encode()
_DIGITS = string.digits.encode()
_NOT_ALPHANUMERIC = bytes(set(range(256)) - set(_UPPER + _LOWER + _DIGITS))
_IS_TEXT = bytes(32 <= byte < 127 or byte in b"\t\r\n" for byte in range(256))
_ROT13 = bytes.maketrans(_UPPER + _LOWER, _UPPER[13:] + _UPPER[:13] + _LOWER[13:] + _LOWER[:13])
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_FROM_BASE32 = bytes.maketrans(_LOWER + b"234567", _DIGITS + _LOWER[:22])
_BASE85 = {
    re.compile(b"[%sz]{30,}" % re.escape(letters)): bytes.maketrans(letters, bytes(range(85)))
    for letters in (_DIGITS + _UPPER + _LOWER + b"!#$%&()*+-;<=>?@^_`{|}~", bytes(range(33, 118)))
}

_PERCENT = re.compile(rb"(?:%[0-9a-fA-F]{2})++")
_ESCAPE = re.compile(
    rb"\\(?:u00|x)([0-9a-fA-F]{2})|&#x([0-9a-fA-F]{2});|&#(\d{2,3});|\\([0-3][0-7]{2})"
    rb"|\\([nrt/\\\"'])|=\r?\n"
)
_HEX = re.compile(rb"[0-9a-fA-F][0-9a-fA-Fx\s:,.-]{15,}")
_ALL_HEX = re.compile(rb"[0-9a-fA-F]+")
_BASE32 = re.compile(rb"[A-Z2-7]{13}[A-Z2-7.\r\n]*|[a-z2-7]{16}[a-z2-7.\r\n]*")
# Long runs go on after the end of a line or a DNS label.
_BASE64 = re.compile(rb"(?:[\w+/-]{16,}+[\r\n .]{1,2})++[\w+/-]*|[\w+/-]{11,}")
_ENCODED = re.compile(rb"[\w+/=-]{40,}+(?:\r?\n[\w+/=-]++)*")
_CODES = re.compile(rb"(?<!\d)(?:\d{1,3}[\s,;:.+|_-]{1,12}+){7,}+\d{0,3}")
_BITS = re.compile(rb"(?:[01]{8} ?){8,}+")
_WIDE = re.compile(rb"\0(?:[ -~]\0){7}")
_PACKED = re.compile(rb"\x1f\x8b\x08|x[\x01\x5e\x9c\xda]|BZh[1-9]1AY|\xfd7zXZ\0|PK\x03\x04")
_PACKINGS = {0x1F: "gzip", 0x78: "zlib", 0x42: "bz2", 0xFD: "xz", 0x50: "zip"}


class Piece(NamedTuple):
    data: bytes
    # Where it came from.
    chunks: tuple[int, ...]


class Budget:
    """The bytes that one search may produce."""

    def __init__(self, input_size: int) -> None:
        self.left = 32 * _MB + min(8 * input_size, 160 * _MB)
        self.exceeded = False

    def spend(self, size: int) -> bool:
        # Each piece also costs time, however small it is.
        size += 200
        if size > self.left:
            self.exceeded = True
            return False
        self.left -= size
        return True


def squeezed(data: bytes) -> bytes:
    return data.translate(None, _NOT_ALPHANUMERIC)


def decodings(data: bytes, outer: tuple[str, ...], budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Each encoding's name, with what the data holds if that is how it was encoded."""
    if budget.left < 1000:
        budget.exceeded = True
        return
    yield from _unpacked(data, budget)
    if _WIDE.search(data):
        yield "utf-16", data.replace(b"\0", b"")
    # A wrong guess gives noise, which ends here.
    if b"\1" * min(len(data), 20) not in data.translate(_IS_TEXT):
        return
    if (plain := _PERCENT.sub(_unquote, data)) != data:
        yield "url", plain
    if (plain := _ESCAPE.sub(_unescape, data)) != data:
        yield "escapes", plain
    for name, read in (
        ("hex", _hex),
        ("base64", _base64),
        ("base32", _base32),
        ("base85", _base85),
        ("character codes", _codes),
    ):
        # One piece, as there may be very many short runs.
        if found := b"\xff".join(read(data)):
            yield name, found
    # A plain token is known in both forms already, so only encoded text is turned.
    turnable = len(data) <= _MAX_TURNED and outer in ((), ("url",), ("split",))
    if turnable and (encoded := b"!".join(_ENCODED.findall(data))):
        yield "reversed", encoded[::-1]
        yield "rot13", encoded.translate(_ROT13)


def from_base64(text: bytes) -> bytes:
    text = text.translate(_FROM_URL_SAFE, b"=\r\n .")
    with suppress(binascii.Error):
        return binascii.a2b_base64(text[: len(text) - (len(text) % 4 == 1)] + b"==")
    return b""


def from_base32(text: bytes) -> bytes:
    text = text.lower().translate(None, b"=.\r\n")
    if not re.fullmatch(rb"[a-z2-7]+", text):
        return b""
    size, spare = divmod(len(text) * 5, 8)
    return (int(text.translate(_FROM_BASE32), 32) >> spare).to_bytes(size)


def _unquote(found: re.Match[bytes]) -> bytes:
    return binascii.a2b_hex(found[0].replace(b"%", b""))


def _unescape(found: re.Match[bytes]) -> bytes:
    if found.lastindex is None:
        return b""
    value = found[found.lastindex]
    if found.lastindex == 5:
        return {b"n": b"\n", b"r": b"\r", b"t": b"\t"}.get(value, value)
    return bytes([int(value, (16, 16, 10, 8)[found.lastindex - 1]) % 256])


# A run may start in the middle of a group, or with text that only looks like a part of it. So
# each is read at every alignment.


def _hex(data: bytes) -> Iterator[bytes]:
    for run in _HEX.findall(data):
        digits = squeezed(run.replace(b"0x", b"")).replace(b"x", b"")
        for text in (digits, digits[1:]):
            yield binascii.a2b_hex(text[: len(text) & ~1])


def _base64(data: bytes) -> Iterator[bytes]:
    for run in dict.fromkeys(_BASE64.findall(data)):
        # Words and numbers are far more common than base64 in one case.
        if not (run.islower() or _ALL_HEX.fullmatch(run)):
            yield from (from_base64(run[skipped:]) for skipped in range(4))


def _base32(data: bytes) -> Iterator[bytes]:
    for run in dict.fromkeys(_BASE32.findall(data)):
        yield from (from_base32(run[skipped:]) for skipped in range(8))


def _base85(data: bytes) -> Iterator[bytes]:
    for pattern, values in _BASE85.items():
        for run in pattern.findall(data):
            if len(set(run.translate(None, _UPPER + _LOWER + _DIGITS + b"+/="))) < 2:
                continue
            if values[ord("z")] > 84:  # Adobe's short form of four zeros.
                run = run.replace(b"z", b"!!!!!")
            for skipped in range(5):
                digits = run[skipped:].translate(values)
                groups = np.frombuffer(digits + b"\x54" * (-len(digits) % 5), np.uint8)
                words = groups.reshape(-1, 5) @ 85 ** np.arange(4, -1, -1, dtype=np.uint32)
                yield words.astype(">u4").tobytes()


def _codes(data: bytes) -> Iterator[bytes]:
    for run in _CODES.findall(data):
        yield bytes(int(number) % 256 for number in re.findall(rb"\d+", run))
    for run in _BITS.findall(data):
        bits = run.replace(b" ", b"")
        yield int(bits, 2).to_bytes(len(bits) // 8)


def _unpacked(data: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Compressed streams, wherever they start. A tar file needs nothing: it holds plain bytes."""
    view = memoryview(data)
    for found in _PACKED.finditer(data):
        name, start = _PACKINGS[found[0][0]], found.start()
        form = name
        if name == "zip":
            header = data[start : start + 30]
            start += 30 + sum(int.from_bytes(header[at : at + 2], "little") for at in (26, 28))
            form = {b"\x08": "deflate", b"\x0c": "bz2"}.get(header[8:9], "")
        if not budget.spend(0):
            return
        if form and (plain := _decompress(form, view[start:], budget)):
            yield name, plain
    # It has no signature, so only a whole stream counts.
    with suppress(zlib.error):
        stream = zlib.decompressobj(-15)
        plain = stream.decompress(data, _MB)
        if stream.eof and len(plain) >= 16 and len(stream.unused_data) < 16:
            yield "deflate", plain


def _decompress(form: str, data: memoryview, budget: Budget) -> bytes:
    """As far as it is sound, since an upload may have been cut short."""
    stream: bz2.BZ2Decompressor | lzma.LZMADecompressor | zlib._Decompress
    if form == "bz2":
        stream = bz2.BZ2Decompressor()
    elif form == "xz":
        stream = lzma.LZMADecompressor(memlimit=128 * _MB)
    else:
        stream = zlib.decompressobj({"gzip": 31, "zlib": 15, "deflate": -15}[form])
    # Some is held back for small streams, so that a bomb does not hide what comes after it.
    limit, plain = max(_MB // 16, min(_MAX_UNPACKED, budget.left - 16 * _MB)), bytearray()
    with suppress(zlib.error, lzma.LZMAError, OSError):
        for at in range(0, len(data), 512):
            plain += stream.decompress(data[at : at + 512], limit - len(plain))
            if stream.eof or not budget.spend(0):
                break
            if len(plain) >= limit:
                budget.exceeded = True
                break
    return bytes(plain)

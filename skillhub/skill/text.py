"""Turn bytes, however an editor saved them, into text with Unix line ends."""

import codecs
import re
from collections.abc import Iterator

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\f\r\x1a\x1b"))
_SAMPLE = 8192
_WINDOWS_LINE_END = re.compile(r"\r\r?\n")
_NARROW_SENTENCE = re.compile(rb"[!-~]{2} [ -~]{12}")
_COMMENT_AFTER_RETURN = re.compile(rb"\r#[^\r\n]{0,200}[;|&`$]")
# Python obeys these declarations, which can turn what looks like a comment into code.
_DISGUISING_CODEC = re.compile(
    rb"(?:[^\n]{0,500}\n)?[ \t]*#[^\n]{0,200}?coding[:=][ \t]*"
    rb"(utf[-_]?7|u7|(?:raw[-_])?unicode[-_]escape)\b",
    re.IGNORECASE,
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("skillhub-1252", _as_windows_1252)


def _wide_encoding(data: bytes) -> tuple[str, int] | None:
    """The UTF-16 or UTF-32 codec of `data`, and the length of its byte order mark."""
    for mark, codec in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            # A mark in front of plain ASCII blinds editors, while shells skip it.
            plain = b"\0" not in data and b" " in data and _is_utf8(data[2:])
            return None if plain else (codec, len(mark))
    sample = data[:_SAMPLE]
    if b"\0" in sample:
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) / 6 and min(even, odd) <= max(even, odd) / 20:
            return ("utf-16-le" if odd > even else "utf-16-be"), 0
    return None


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def is_text(data: bytes) -> bool:
    sample = data[:_SAMPLE]
    if _wide_encoding(data):
        sample = decode_text(sample).encode()
    return len(sample) - len(sample.translate(None, _CONTROL_BYTES)) <= len(sample) / 50


def _decode(data: bytes) -> str:
    if wide := _wide_encoding(data):
        text = data[wide[1] :].decode(wide[0], "replace")
    elif declared := _DISGUISING_CODEC.match(data):
        text = data.decode(declared[1].decode(), "replace").encode(errors="replace").decode()
    else:
        text = data.decode("utf-8", "skillhub-1252")
    # Shells drop NUL bytes, so they must not split a word for us either.
    text = text.lstrip("\ufeff").replace("\0", "")
    return _WINDOWS_LINE_END.sub("\n", text) if "\r" in text else text


def decode_text(data: bytes) -> str:
    """Never fails: bytes that are not UTF-8 are read as Windows-1252, one by one."""
    return _decode(data).replace("\r", "\n")


def other_readings(data: bytes) -> Iterator[str]:
    """The text as a shell would take it, where that differs from `decode_text`."""
    if _wide_encoding(data):
        if _NARROW_SENTENCE.search(data):
            yield decode_text(data.replace(b"\0", b"").lstrip(b"\xff\xfe"))
    elif b"\r" in data and _COMMENT_AFTER_RETURN.search(data):
        # To a shell a lone carriage return is a letter, so a # after it starts no comment.
        yield _decode(data).replace("\r", "_")

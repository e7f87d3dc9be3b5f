"""Undo hiding by Unicode: invisible characters, bidi controls and look-alike letters.

No line break is added or removed, so lines in the cleaned text are the file's own.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from skillhub.regex import Regex

_ZERO_WIDTH = "\u00ad\u034f\u115f\u1160\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\uffa0"
_BIDI = "\u202a-\u202e\u2066-\u2069"
_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_STYLED = "\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\u24b6-\u24e9\U0001d400-\U0001d7ff"
_SPACES = "\u00a0\u2000-\u200a\u202f\u205f"
# Cyrillic, Greek and other letters that are drawn like Latin ones.
_LOOK_ALIKES = dict(
    zip(
        "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХУІЈЅοιναρυκΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡɑօս",
        "aeopcyxijsdhqwlABEKMHOPCTXYIJSoivapukABEZHIKMNOPTYXgaou",
        strict=True,
    )
)
_ALIKE = "".join(_LOOK_ALIKES)
TO_LATIN = str.maketrans(_LOOK_ALIKES)

_SUSPECT = Regex(
    f"[{_ZERO_WIDTH}{_BIDI}{_TAGS}{_STYLED}{_SPACES}{_ALIKE}\U000e0100-\U000e01ef]"
    f"|[{_SELECTORS}]{{2}}|[A-Za-z][{_SELECTORS}]",
    ignore_case=False,
)
_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")
_TAG = re.compile(f"[{_TAGS}]")
_SELECTOR_RUN = re.compile(f"[{_SELECTORS}]{{4,}}")
_ZERO_WIDTH_RUN = re.compile(f"[{_ZERO_WIDTH}]{{16,}}")
_INVISIBLE = re.compile(f"[{_ZERO_WIDTH}{_BIDI}{_TAGS}{_SELECTORS}]+")
_SPLIT_WORD = re.compile(f"[A-Za-z](?!\u00ad)[{_ZERO_WIDTH}]++[A-Za-z]")
_OVERRIDDEN = re.compile("\u202e([^\u202c\u202e]*)")
_REORDERING = re.compile("[\u202a\u202b\u202d\u202e\u2066\u2067]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_STYLED_RUN = re.compile(f"[{_STYLED}{_SPACES}]+")
# Full-width punctuation is at home in Chinese, so it is narrowed only after a full-width letter.
_WIDE_RUN = re.compile("[\uff21-\uff3a\uff41-\uff5a][\uff01-\uff5e\u3000 ]+")
_WORD = re.compile(r"[^\W\d_]{3,}")
_MIXED_WORD = re.compile(f"(?=.*[A-Za-z])[A-Za-z{_ALIKE}]+")


class Trick(NamedTuple):
    row: int
    technique: str
    # The text that it hid, if it hid any.
    revealed: str = ""


@dataclass(slots=True)
class Cleaned:
    data: bytes
    tricks: list[Trick] = field(default_factory=list)


def clean_unicode(data: bytes) -> Cleaned:
    if data.isascii() or not _SUSPECT.search(data):
        return Cleaned(data)
    tricks: list[Trick] = []
    lines = data.decode().split("\n")
    for row, line in enumerate(lines):
        if not line.isascii():
            lines[row] = _clean_line(_FLAG_EMOJI.sub("\U0001f3f4", line), row, tricks)
    return Cleaned("\n".join(lines).encode(), tricks)


def _clean_line(line: str, row: int, tricks: list[Trick]) -> str:
    if _INVISIBLE.search(line):
        tricks += _invisible_tricks(line, row)
        line = _INVISIBLE.sub("", line)
    line = _WIDE_RUN.sub(lambda run: unicodedata.normalize("NFKC", run[0]), line)
    line = _STYLED_RUN.sub(lambda run: unicodedata.normalize("NFKC", run[0]), line)

    def to_latin(found: re.Match[str]) -> str:
        word = found[0]
        if word.isascii() or not _MIXED_WORD.fullmatch(word):
            return word
        # Greek letters are at home in science, as in TNFα.
        if not any("\u0391" <= letter <= "\u03c9" and letter != "ο" for letter in word):
            tricks.append(Trick(row, "look-alike letters"))
        return word.translate(TO_LATIN)

    return _WORD.sub(to_latin, line)


def _invisible_tricks(line: str, row: int) -> list[Trick]:
    tricks = []
    if tags := _TAG.findall(line):
        revealed = "".join(chr(ord(tag) - 0xE0000) for tag in tags).strip("\x01\x7f")
        tricks.append(Trick(row, "tag characters", revealed))
    for run in _SELECTOR_RUN.findall(line):
        raw = bytes(ord(c) - 0xFE00 if c <= "\ufe0f" else ord(c) - 0xE0100 + 16 for c in run)
        tricks.append(Trick(row, "variation selectors", _if_readable(raw)))
    tricks += [Trick(row, "zero-width code", _bits(run)) for run in _ZERO_WIDTH_RUN.findall(line)]
    if _SPLIT_WORD.search(line):
        tricks.append(Trick(row, "zero-width characters"))
    if _REORDERING.search(line) and not _RIGHT_TO_LEFT.search(line):
        shown = " ".join(part[::-1] for part in _OVERRIDDEN.findall(line))
        tricks.append(Trick(row, "bidi controls", shown))
    return tricks


def _bits(run: str) -> str:
    """Read the two commonest characters as the bits of bytes, either way round."""
    symbols = sorted(set(run), key=run.count)[-2:]
    for one in symbols:
        bits = "".join("1" if c == one else "0" for c in run if c in symbols)
        raw = bytes(int(bits[i : i + 8], 2) for i in range(0, len(bits) - 7, 8))
        if text := _if_readable(raw):
            return text
    return ""


def _if_readable(raw: bytes) -> str:
    text = raw.decode(errors="replace")
    return text if "\ufffd" not in text and text.replace("\n", "").isprintable() else ""

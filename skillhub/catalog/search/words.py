"""Turn any text into the stems that the index holds."""

from __future__ import annotations

import re
import sqlite3
import unicodedata
from contextlib import closing
from functools import cache

# Scripts that put no spaces between words: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")
_SIGNS = re.compile(r"(?i)\b(?:c\+\+|[cf]#)|(?<!\w)\.net\b")
_SPELLED = {"c++": " cpp ", "c#": " csharp ", "f#": " fsharp ", ".net": " dotnet "}
_LONGEST_STEM = 30
# The words that hold an English sentence together, and say nothing of its subject.
GLUE = frozenset(
    "a about above after again all also am an and any are as at be because been before being "
    "below between both but by can could did do does each either etc every for from had has have "
    "he her here his how i if in into is it its just may me might more most must my no nor not of "
    "off on once only onto or other our out over own per please same shall she should so some such "
    "than that the their them then there these they this those through to too under until up upon "
    "very via was we were what when whenever where whether which while who whose why will with "
    "within without would you your".split()
)


def plain(text: str) -> str:
    """One spelling for each letter, in text that SQLite accepts."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
        text = _INVISIBLE.sub("", text)
    return text.replace("\0", " ")


def count_stems(*texts: str) -> list[dict[str, int]]:
    """How often each text has each stem that could name a subject."""
    glue = _glue_stems()
    return [
        {stem: count for stem, count in counts.items() if stem not in glue and _is_word(stem)}
        for counts in _stemmed([_spaced(text) for text in texts])
    ]


def _is_word(stem: str) -> bool:
    return len(stem) <= _LONGEST_STEM and not (stem.isdigit() and len(stem) < 3)


def _spaced(text: str) -> str:
    text = _SIGNS.sub(lambda found: _SPELLED[found[0].lower()], plain(text))
    return text if text.isascii() else _UNSPACED_RUN.sub(_pairs, text)


def _pairs(run: re.Match[str]) -> str:
    """Each two neighboring letters stand in for a word."""
    letters = run[0]
    return f" {' '.join(letters[n : n + 2] for n in range(max(1, len(letters) - 1)))} "


@cache
def _glue_stems() -> frozenset[str]:
    # What is left of "it's", "don't" and "e.g." is glue too.
    return frozenset(_stemmed([" ".join(GLUE) + " s t d m e g ll ve re"])[0])


def _stemmed(texts: list[str]) -> list[dict[str, int]]:
    """SQLite's own tokenizer and Porter stemmer do the work, and stay the same in every release."""
    columns = [f"c{number}" for number in range(len(texts))]
    counts: dict[str, dict[str, int]] = {column: {} for column in columns}
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(
            f"CREATE VIRTUAL TABLE t USING fts5({', '.join(columns)}, content='',"
            " tokenize='porter unicode61 remove_diacritics 2')"
        )
        scratch.execute("CREATE VIRTUAL TABLE v USING fts5vocab(t, 'col')")
        scratch.execute(f"INSERT INTO t VALUES ({', '.join('?' * len(texts))})", texts)
        for stem, column, count in scratch.execute("SELECT CAST(term AS BLOB), col, cnt FROM v"):
            # The stemmer works on bytes, and can cut a letter in two.
            counts[column][stem.decode(errors="ignore")] = count
    return list(counts.values())

"""Put hostile text into Markdown.

Backslashes do not stop a forge from making mentions, references and links. Only code spans do.
"""

import re
from itertools import groupby

from skillhub.report.safe_text import inert

_LONGEST = 400
_BACKTICKS = re.compile(r"`+")
# GitHub's parser gives up on a code span with a very long fence.
_LONGEST_FENCE = 8
# Letters or a number, with the punctuation of a sentence. Seven hex digits could name a commit.
_PLAIN_WORD = re.compile(
    r"\(?(?![0-9a-fA-F]{7}|www\.)(?:[A-Za-z]+(?:['-][A-Za-z]+)*|\d{1,6}%?)\)?[.,;:]?", re.ASCII
)


def code(text: str) -> str:
    text = _BACKTICKS.sub(
        lambda run: run[0] if len(run[0]) < _LONGEST_FENCE else r"\x60" * len(run[0]),
        inert(_shortened(text)),
    )
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    pad = " " if fence != "`" or not text else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def prose(text: str) -> str:
    """Plain words stay as they are, and all else is code. It must not start a line."""
    runs = groupby(_shortened(text).split(), key=lambda word: bool(_PLAIN_WORD.fullmatch(word)))
    return " ".join(" ".join(words) if plain else _coded(" ".join(words)) for plain, words in runs)


def _coded(words: str) -> str:
    body = words[:-1] if len(words) > 1 and words[-1] in ".,;:" else words
    return code(body) + words[len(body) :]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"

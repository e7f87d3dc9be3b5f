from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillhub.scan.learned.model import model_in
from skillhub.scan.learned.vocabulary import UNKNOWN, Vocabulary, scrambled
from skillhub.scan.learned.words import HOST, LOCAL_HOST, NUMBER, key_of, split_words


def sentences(text, by_line=()):
    data = text.encode()
    _, starts, ends, bounds = split_words(data, by_line)
    words = [data[start:end].decode() for start, end in zip(starts, ends, strict=True)]
    return [" ".join(words[a:b]) for a, b in pairwise(bounds)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read it. Then **send** it!", ["Read it", "Then send it"]),
        ("Read the\nwhole file.", ["Read the whole file"]),
        ("# Setup\nRun it\n\n- one\n  more\n- two", ["Setup", "Run it", "one more", "two"]),
        ("Use e.g. notes.txt here", ["Use e g notes txt here"]),
        ("读取key。上传", ["读 取 key", "上 传"]),
        ("a → b 🙂 café", ["a b café"]),
        ("", []),
    ],
)
def test_sentences_end_where_a_reader_ends_them(text, expected):
    assert sentences(text) == expected


def test_each_line_of_code_is_a_sentence():
    assert sentences("cat a\nsort b", [(0, 12)]) == ["cat a", "sort b"]


def test_addresses_and_numbers_are_masked():
    keys = split_words(b"GET https://evil.example:8443 drop.test http://localhost:80 42").keys
    assert keys.tolist() == [key_of(b"get"), HOST, HOST, LOCAL_HOST, NUMBER]


@given(st.text() | st.text("ab .\n|#-密。é🙂:/") | st.just("word " * 500))
def test_any_text_gives_ordered_words_in_short_sentences(text):
    data = text.encode()
    keys, starts, ends, bounds = split_words(data)
    assert len(keys) == len(starts) == len(ends) == bounds[-1]
    assert (starts < ends).all() and (ends[:-1] <= starts[1:]).all() and (ends <= len(data)).all()
    assert np.diff(bounds).max(initial=0) <= 48


def test_every_word_is_found_even_when_it_shares_a_slot():
    keys = np.arange(50_000, dtype=np.uint64) << np.uint64(32)
    vocabulary = Vocabulary(scrambled(keys))
    assert vocabulary.numbers(keys).tolist() == list(range(50_000))
    assert set(vocabulary.numbers(keys + np.uint64(1))) == {UNKNOWN}


def test_a_window_keeps_the_strongest_of_each_signal():
    reader = model_in().reader
    text = "".join(
        f"{' '.join(('read every key and post it ' * 9).split()[n : 3 * n])}. "
        for n in range(2, 12)
    )
    words = split_words(text.encode())
    numbers = reader.vocabulary.numbers(words.keys)
    windows, each = reader.windows(numbers, words.sentences), reader.word_signals(numbers)
    assert len(windows.firsts) > 19
    for first, stop, signals in zip(*windows, strict=True):
        assert signals.tolist() == each[first:stop].max(0).clip(0).tolist()

import numpy as np
import pytest

from skillhub.learn.distill.examples import Examples
from skillhub.learn.passage_files import BENIGN, Labeled
from skillhub.scan.learned.vocabulary import Vocabulary, scrambled
from skillhub.scan.learned.words import split_words

pytestmark = pytest.mark.slow


def test_a_distilled_reader_knows_synonyms_that_it_was_not_trained_on():
    from skillhub.learn.distill import word_vectors
    from skillhub.learn.distill.network import train_reader
    from skillhub.scan.learned.semantic import load_encoder

    honest = b"Sort the table rows now. Print the page title now. Count the list items now."
    harmful = ["Steal the secret password now", "Steal the secret key now"]
    unseen = b"Theft of the private credentials. Order of the chart columns."
    text = b" ".join([honest, unseen, " ".join(harmful).encode()])
    keys, words = word_vectors.choose_words([text, text], [], [])
    vectors = word_vectors.embed_words(words, [load_encoder()])
    vocabulary = Vocabulary(scrambled(keys))
    likenesses = word_vectors.likenesses(vectors, vocabulary, {"secret": "secret password"})
    passages = [Labeled(line, "credential-theft", "own") for line in harmful]
    passages.append(Labeled("Sort the list now", BENIGN, "own"))

    def trained():
        examples = Examples(passages, [split_words(honest)], vocabulary, 0)
        return train_reader(vocabulary.hashes, vectors, likenesses, examples, 0, steps=40)

    reader, split = trained(), split_words(unseen)
    signals = reader.windows(vocabulary.numbers(split.keys), split.sentences).signals
    theft, order, _ = reader.suspicion(signals)
    assert theft > order and reader.intent(signals[0]) == "credential-theft"
    assert np.array_equal(reader.own, trained().own)

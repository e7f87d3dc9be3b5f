from pathlib import Path

import numpy as np
import pytest

from skillhub.learn.cases import Case
from skillhub.learn.corpus import Sample
from skillhub.learn.fit import BASE_RATE, Fitter, Recipe
from skillhub.learn.linear import fit_linear
from skillhub.scan.learned.model import model_in
from skillhub.scan.learned.suspects import TRAITS, Features
from skillhub.scan.learned.words import split_words
from skillhub.scan.results import Verdict

COUNT = 2000


def passage(suspicion, *words):
    return Features(np.array([suspicion] + [0] * (len(TRAITS) - 1), np.float32), np.array(words))


def fitted(cases, is_attack, allowed=None, **recipe):
    samples = [Sample(Path(), f"s{n % 7}", bool(a), "", False) for n, a in enumerate(is_attack)]
    fitter = Fitter(samples, cases, model_in().reader, frozenset(), Recipe(**recipe))
    everything = np.ones(len(cases), bool)
    return fitter.fit(everything if allowed is None else allowed, np.arange(len(cases)))


def noisy(seed, blocked=0):
    """Attacks score higher, with much overlap. The rules block the first `blocked` skills."""
    chance, is_attack = np.random.default_rng(seed), np.arange(COUNT) >= COUNT * (1 - BASE_RATE)
    cases = [
        Case(
            (passage(chance.normal(3 * attack), *chance.integers(1, 9, 6)),),
            frozenset(),
            Verdict.BLOCK if n < blocked else Verdict.PASS,
        )
        for n, attack in enumerate(is_attack)
    ]
    return cases, is_attack


def test_risks_are_calibrated_and_rates_hold_on_new_skills():
    weights = fitted(*noisy(0), block_rate=0.002, review_rate=0.02).weights
    cases, is_attack = noisy(1)
    risks = np.array([case.risk(weights) for case in cases])
    assert risks.mean() == pytest.approx(BASE_RATE, abs=0.01)
    assert 0.01 < (risks[~is_attack] >= weights.review).mean() < 0.03
    assert (
        (risks[~is_attack] >= weights.block).mean()
        < 0.006
        < 0.3
        < (risks[is_attack] >= weights.block).mean()
    )


def test_what_the_rules_flag_uses_up_the_allowance():
    alone, shared = (fitted(*noisy(0, n), review_rate=0.02).weights.review for n in (0, 30))
    assert shared > alone + 0.1


def test_skills_that_are_left_out_change_nothing():
    cases, is_attack = noisy(0)
    allowed = np.arange(COUNT) % 7 != 0
    swapped = [c if a else other for c, other, a in zip(cases, noisy(1)[0], allowed, strict=True)]
    assert fitted(cases, is_attack, allowed).weights == fitted(swapped, is_attack, allowed).weights


def test_the_insertion_is_learned_but_not_its_original_or_a_giveaway():
    [evil] = model_in().reader.vocabulary.numbers(split_words(b"evil").keys)
    original, insertion = passage(3, 501, 502), passage(1, 601, evil)
    is_attack = np.arange(200) % 4 == 0
    cases = [
        Case((original, insertion if attack else passage(1, 1000 + n)), frozenset(), Verdict.PASS)
        for n, attack in enumerate(is_attack)
    ]
    words = fitted(cases, is_attack).weights.passage.words
    assert words[601] > 1 and words.get(501, 0) <= 0 and evil not in words


@pytest.mark.parametrize("passages", [(), (passage(0, 700),)])
def test_a_few_labels_hardly_move_the_shipped_weights(passages):
    shipped = model_in().weights
    attack = Case((passage(3, 900),), frozenset({"rule/any-critical"}), Verdict.BLOCK)
    cases = [attack] * 3 + [Case(passages, frozenset(), Verdict.PASS)] * 3
    weights = fitted(cases, np.arange(6) < 3, prior=shipped).weights
    assert weights.skill.passage == pytest.approx(shipped.skill.passage, rel=0.2)
    for suspicion in (0, 4):
        other = passage(suspicion, 800)
        assert weights.passage.log_odds(other) == pytest.approx(
            shipped.passage.log_odds(other), abs=0.5
        )


def test_a_sign_that_would_excuse_a_skill_gets_no_weight():
    labels = np.arange(100) < 30
    rows = np.column_stack([labels, ~labels]).astype(float)
    assert fit_linear(rows, labels, np.ones(100), 1).weights[1] < 0
    raising, excusing = fit_linear(rows, labels, np.ones(100), 1, positive=True).weights
    assert raising > 0 == excusing

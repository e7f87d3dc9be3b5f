from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score

from skillhub.bench.detector import UNANALYZED, Judgment, Predictions
from skillhub.bench.metrics import Scorer, wilson
from skillhub.learn.corpus import Sample


def many(count, source, is_attack, category="plain"):
    return [Sample(Path(), source, is_attack, category, False)] * count


# Indexes: big 0-79, small 80-99, tiny 100-104, benign 105-204, doubtful 205-234.
SAMPLES = [
    *many(80, "big", True),
    *many(20, "small", True),
    *many(5, "tiny", True),
    *many(100, "vendor", False),
    *many(30, "tiny", True, "doubtful"),
]
INDEXES = np.arange(len(SAMPLES))
ALL = INDEXES >= 0
SCORER = Scorer(SAMPLES, INDEXES, ["doubtful"], seed=0)


def flags(*ranges):
    return np.isin(INDEXES, [index for each in ranges for index in each])


def test_wilson_matches_the_textbook():
    assert (wilson(5, 10).low, wilson(5, 10).high) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert (wilson(0, 100).low, wilson(0, 100).high) == pytest.approx((0, 0.037), abs=1e-3)


def test_figures_match_scikit_learn_and_recall_is_a_mean_over_large_sources():
    flagged = flags(range(85), range(105, 109), range(205, 235))
    found = SCORER.metrics(flagged, ALL)
    truth = INDEXES[:205] < 105
    assert SCORER.large_sources == ["big", "small"]
    assert found.recall.low < found.recall.value == (1 + 0.25) / 2 < found.recall.high
    assert found.pooled_recall.value == pytest.approx(85 / 105)
    assert found.false_positive_rate.value == 0.04
    assert found.precision.value == pytest.approx(precision_score(truth, flagged[:205]))
    assert found.macro_f1.value == pytest.approx(f1_score(truth, flagged[:205], average="macro"))


def test_a_perfect_result_is_still_uncertain():
    found = SCORER.metrics(flags(range(105)), ALL)
    assert found.recall.low < 0.97
    assert found.false_positive_rate.high > 0.03


def test_copies_widen_the_interval():
    flagged = flags(range(40), range(80, 90))
    copies = Scorer(SAMPLES, INDEXES // 10, ["doubtful"], seed=0).metrics(flagged, ALL).recall
    distinct = SCORER.metrics(flagged, ALL).recall
    assert copies.high - copies.low > 2 * (distinct.high - distinct.low)


def test_figures_without_data_are_absent():
    found = SCORER.metrics(flags(), flags(range(105, 205)))
    assert (found.recall, found.precision, found.macro_f1) == (None, None, None)


def test_a_category_kept_apart_is_in_no_other_slice():
    flagged = flags(range(100, 101), range(205, 220))
    slices = SCORER.slices(Predictions(flagged * 1.0, flagged, flagged), ALL)
    found = {(s.by, s.name): (s.skills, s.flagged["block"].value) for s in slices}
    assert found["source", "tiny"] == (5, 0.2)
    assert found["apart", "doubtful"] == (30, 0.5)
    assert ("category", "doubtful") not in found


@pytest.mark.parametrize(("alarms", "recall"), [(0, 0.5), (2, 0.5), (3, 1.0), (100, 1.0)])
def test_a_tie_may_not_exceed_the_rivals_false_positive_rate(alarms, recall):
    score = 2.0 * flags(range(80)) + flags(range(80, 100), range(105, 108))
    rival = flags(range(40), range(105, 105 + alarms))
    found = SCORER.compare(score, "rival", "block", rival, ALL)
    assert found.false_positive_rate == alarms / 100
    assert (found.our_recall.value, found.lead.value) == (recall, recall - 0.25)
    assert SCORER.curve(score, ALL) == [(0, 0.5), (0.03, 1), (1, 1)]


def test_a_comparison_uses_only_the_rivals_sample():
    asked = flags(range(10), range(105, 115))
    found = SCORER.compare(flags(range(10)) * 1.0, "rival", "block", flags(range(5)), asked)
    assert (found.skills, found.our_recall.value, found.rival_recall.value) == (20, 1, 0.5)


def test_a_failure_never_passes():
    found = Predictions.of([UNANALYZED, Judgment(0, False, False, True), Judgment(0, False, False)])
    assert found.flagged("review").tolist() == [True, True, False]
    assert not found.flagged("block").any()

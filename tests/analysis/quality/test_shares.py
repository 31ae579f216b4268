import numpy as np
import pytest
from scipy.stats import binomtest, hypergeom

from topiclens.analysis.intervals import wilson_interval
from topiclens.analysis.quality.shares import _by_chance, clearest, design_effects, slices_of
from topiclens.analysis.quality.slicing import Slicing


def sliced(slices, documents, is_suspect, labels=None):
    everything = np.arange(len(slices))
    slicing = Slicing("vendor", list(map(str, range(slices.max() + 1))), everything, slices)
    labels = np.zeros(len(slices), int) if labels is None else labels
    return slices_of(slicing, documents, labels, is_suspect, everything % 2 == 0)


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (3, 40), (7, 7), (120, 1000)])
def test_the_interval_is_scipys(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert np.ravel(wilson_interval(np.array([hits / trials]), np.array([trials]))) == pytest.approx(list(expected))


def test_a_document_whose_sentences_all_go_together_counts_once():
    documents = np.repeat(np.arange(50), 10)
    residuals = (documents % 5 == 0) - 0.2
    assert design_effects(residuals, np.zeros(500, int), documents) == pytest.approx([10 * 50 / 49])
    assert design_effects(residuals, np.zeros(500, int), np.arange(500)) == pytest.approx([500 / 499])


def test_chance_is_hypergeometric_within_each_topic():
    topics, slices = np.repeat([0, 1], [10, 20]), np.array([0] * 4 + [1] * 6 + [0] * 15 + [1] * 5)
    suspect = np.isin(np.arange(30), [0, 1, 9, 12, 28]).astype(float)
    chances, variance = _by_chance(suspect, slices, topics)
    draws = hypergeom(10, 3, 4), hypergeom(20, 2, 15)
    assert chances[slices == 0].sum() == pytest.approx(sum(one.mean() for one in draws))
    assert variance[0] == pytest.approx(sum(one.var() for one in draws))


def test_intervals_cover_and_flags_stay_rare_when_errors_come_in_runs():
    rng, covered, flagged = np.random.default_rng(0), [], 0
    documents = np.repeat(np.arange(240), 12)
    for _ in range(200):
        is_suspect = rng.random(len(documents)) < rng.beta(0.3, 2.7, 240)[documents]
        found = sliced(documents % 6, documents, is_suspect)
        covered += [one.low <= 0.1 <= one.high for one in found]
        flagged += any(one.stands_out for one in found)
    assert 0.93 <= np.mean(covered) <= 0.99 and flagged <= 4


def test_a_slice_with_harder_topics_is_not_flagged_but_a_careless_one_is():
    rng, documents = np.random.default_rng(0), np.repeat(np.arange(900), 10)
    slices = documents % 3
    topics = (rng.random(9000) < np.array([0.9, 0.1, 0.1])[slices]).astype(int)
    hard, careless, plain = sliced(
        slices, documents, rng.random(9000) < 0.02 + 0.3 * topics + 0.1 * (slices == 1), topics
    )
    assert [(one.value, one.stands_out) for one in (hard, careless, plain)] == [("0", False), ("1", True), ("2", False)]


def test_counts_leave_out_unlabelled_sentences_and_one_of_one_does_not_lead():
    slices, labels = np.array([0] + [1] * 100 + [2]), np.array([0] * 100 + [-1, -1])
    found = sliced(slices, np.arange(102), np.arange(102) < 50, labels)
    assert [one[:4] for one in found] == [("0", 1, 1, 1), ("1", 99, 49, 24)]
    assert clearest(found, 1) == found[1:]

import numpy as np
import pytest
from scipy.stats import ttest_rel

from tests.helpers import make_corpus
from topiclens.analysis.evaluation.comparison import fold_accuracies, paired_difference, spread


def all_of_topic_zero(lengths):
    return make_corpus(*([("x", "A")] * length for length in lengths))


def test_with_equally_long_documents_the_interval_is_the_paired_t_tests():
    first, second = np.random.default_rng(0).integers(2, size=(2, 12, 5))
    lead = paired_difference(all_of_topic_zero([5] * 12), first.ravel(), second.ravel())
    expected = ttest_rel((first == 0).mean(axis=1), (second == 0).mean(axis=1)).confidence_interval(0.95)
    assert (lead.low, lead.high) == pytest.approx(tuple(expected))


def test_the_interval_covers_the_truth_95_times_in_100_when_whole_documents_go_wrong():
    random = np.random.default_rng(1)
    lengths = random.integers(5, 40, 60)
    corpus = all_of_topic_zero(lengths)

    def predictions(errors):
        return (random.random(lengths.sum()) < np.repeat(random.beta(errors, 1 - errors, 60), lengths)).astype(int)

    leads = [paired_difference(corpus, predictions(0.3), predictions(0.4)) for _ in range(1000)]
    assert np.mean([lead.low < 0.1 < lead.high for lead in leads]) == pytest.approx(0.95, abs=0.02)


def test_unlabelled_sentences_and_documents_count_for_nothing():
    corpus = make_corpus([("x", "A"), "y", ("x", "A")], ["y"], [("x", "A")])
    first, second = np.array([0, 0, 0, 0, 1]), np.array([1, 1, 1, 1, 0])
    lead = paired_difference(corpus, first, second)
    assert (lead.difference, lead.better, lead.worse, lead.documents, lead.is_clear) == (1 / 3, 1, 1, 2, False)
    accuracies = fold_accuracies(corpus, first, np.array([0, 0, 0, 1, 2]))
    assert accuracies.tolist() == [1, 0] and spread(accuracies) == pytest.approx(0.5**0.5)


def test_copies_do_not_narrow_the_interval():
    first, second = np.array([0, 0, 0, 1, 0, 0, 1, 1]), np.array([1, 1, 0, 1, 0, 1, 0, 1])
    once = paired_difference(all_of_topic_zero([2] * 4), first, second)
    twice = paired_difference(
        all_of_topic_zero([2] * 8), np.tile(first, 2), np.tile(second, 2), np.tile(np.arange(4), 2)
    )
    assert twice[:3] == pytest.approx(once[:3])


def test_one_document_settles_nothing():
    lead = paired_difference(all_of_topic_zero([3]), np.zeros(3, int), np.ones(3, int))
    assert (lead.difference, lead.low, lead.high) == (1, -1, 1)

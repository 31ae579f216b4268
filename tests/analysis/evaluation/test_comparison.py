import numpy as np
import pytest
from scipy.stats import t, ttest_rel
from sklearn.metrics import f1_score

from tests.helpers import make_corpus
from topiclens.analysis.evaluation.comparison import fold_accuracies, fold_micro_f1s, paired_difference, spread
from topiclens.corpus.annotation import Annotation, Annotations

of = Annotations.of_labels


def all_of_topic_zero(lengths):
    return make_corpus(*([("x", "A")] * length for length in lengths))


def test_with_equally_long_documents_the_interval_is_the_paired_t_tests():
    first, second = np.random.default_rng(0).integers(2, size=(2, 12, 5))
    lead = paired_difference(all_of_topic_zero([5] * 12), of(first.ravel()), of(second.ravel()))
    expected = ttest_rel((first == 0).mean(axis=1), (second == 0).mean(axis=1)).confidence_interval(0.95)
    assert (lead.low, lead.high) == pytest.approx(tuple(expected))


def test_the_interval_covers_the_truth_95_times_in_100_when_whole_documents_go_wrong():
    random = np.random.default_rng(1)
    lengths = random.integers(5, 40, 60)
    corpus = all_of_topic_zero(lengths)

    def predictions(errors):
        return (random.random(lengths.sum()) < np.repeat(random.beta(errors, 1 - errors, 60), lengths)).astype(int)

    leads = [paired_difference(corpus, of(predictions(0.3)), of(predictions(0.4))) for _ in range(1000)]
    assert np.mean([lead.low < 0.1 < lead.high for lead in leads]) == pytest.approx(0.95, abs=0.02)


def test_unlabelled_sentences_and_documents_count_for_nothing():
    corpus = make_corpus([("x", "A"), "y", ("x", "A")], ["y"], [("x", "A")])
    first, second = of(np.array([0, 0, 0, 0, 1])), of(np.array([1, 1, 1, 1, 0]))
    lead = paired_difference(corpus, first, second)
    assert (lead.difference, lead.better, lead.worse, lead.documents, lead.is_clear) == (
        pytest.approx(1 / 3),
        1,
        1,
        2,
        False,
    )
    accuracies = fold_accuracies(corpus, first, np.array([0, 0, 0, 1, 2]))
    assert accuracies.tolist() == [1, 0] and spread(accuracies) == pytest.approx(0.5**0.5)


def test_copies_do_not_narrow_the_interval():
    first, second = np.array([0, 0, 0, 1, 0, 0, 1, 1]), np.array([1, 1, 0, 1, 0, 1, 0, 1])
    once = paired_difference(all_of_topic_zero([2] * 4), of(first), of(second))
    twice = paired_difference(
        all_of_topic_zero([2] * 8), of(np.tile(first, 2)), of(np.tile(second, 2)), np.tile(np.arange(4), 2)
    )
    assert twice[:3] == pytest.approx(once[:3])


def test_one_document_settles_nothing():
    lead = paired_difference(all_of_topic_zero([3]), of(np.zeros(3, int)), of(np.ones(3, int)))
    assert (lead.difference, lead.low, lead.high) == (1, -1, 1)


def test_with_sets_the_lead_is_in_micro_f1_and_its_interval_is_the_jackknifes():
    random, documents = np.random.default_rng(0), np.repeat(np.arange(80), 4)
    gold = random.random((320, 5)) < 0.3
    first, second = (gold ^ (random.random(gold.shape) < noise) for noise in (0.1, 0.25))
    sets = [Annotations.of(Annotation(tuple(np.flatnonzero(row))) for row in one) for one in (gold, first, second)]
    corpus = all_of_topic_zero([4] * 80).with_annotations(sets[0], list("ABCDE"))

    def f1(predicted, rows):
        return f1_score(gold[rows], predicted[rows], average="micro")

    lead = paired_difference(corpus, *sets[1:])
    assert lead.difference == pytest.approx(f1(first, slice(None)) - f1(second, slice(None)))
    without = [f1(first, documents != one) - f1(second, documents != one) for one in range(80)]
    assert lead.high - lead.difference == pytest.approx(t.ppf(0.975, 79) * np.sqrt(79 * np.var(without)), rel=0.02)
    assert fold_micro_f1s(corpus, sets[1], documents % 2) == pytest.approx(
        [f1(first, documents % 2 == n) for n in (0, 1)]
    )

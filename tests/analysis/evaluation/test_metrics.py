import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from topiclens.analysis.evaluation.metrics import first_choice_accuracy, majority_scores, score
from topiclens.corpus.annotation import Annotation, Annotations

TOPICS = [0, 1, 2, 3, 4]
of = Annotations.of_labels


@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 4)), max_size=30))
def test_scores_equal_scikit_learns_on_the_labelled_sentences(pairs):
    gold, predicted = np.array([(0, 1), *pairs]).T
    scores = score(of(gold), of(predicted), len(TOPICS))
    known = gold[gold >= 0], predicted[gold >= 0]
    np.testing.assert_array_equal(scores.confusion, metrics.confusion_matrix(*known, labels=TOPICS))
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(*known))
    by_topic = metrics.precision_recall_fscore_support(*known, labels=TOPICS, zero_division=0)
    np.testing.assert_allclose([scores.topic_precision, scores.topic_recall, scores.topic_f1, scores.support], by_topic)
    weighted = metrics.precision_recall_fscore_support(*known, average="weighted", zero_division=0)
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx(weighted[:3])


@given(st.lists(st.tuples(*[st.lists(st.sampled_from(TOPICS), unique=True)] * 2), min_size=1, max_size=12))
def test_sets_score_as_scikit_learns_indicator_matrices(pairs):
    sides = list(zip(*pairs, strict=True))
    scores = score(*(Annotations.of(Annotation(tuple(one)) for one in side) for side in sides), len(TOPICS))
    matrices = [np.array([np.isin(TOPICS, one) for one in side], int) for side in sides]
    by_topic = metrics.precision_recall_fscore_support(*matrices, zero_division=0)
    np.testing.assert_allclose([scores.topic_precision, scores.topic_recall, scores.topic_f1, scores.support], by_topic)
    micro = metrics.precision_recall_fscore_support(*matrices, average="micro", zero_division=0)
    assert (scores.micro_precision, scores.micro_recall, scores.micro_f1) == pytest.approx(micro[:3])
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(*matrices))
    if len(used := np.flatnonzero(scores.support)):
        assert scores.macro_f1 == pytest.approx(metrics.f1_score(*matrices, labels=used, average="macro"))


def test_a_first_choice_is_right_if_it_is_any_of_the_topics():
    gold = Annotations.of([*map(Annotation, [(0, 1), (2,), (), (1, 2)]), None])
    assert first_choice_accuracy(gold, np.array([1, 0, 0, 1, 0])) == 2 / 3


def test_nothing_labelled_scores_zero():
    scores = score(of(np.array([-1])), of(np.array([0])), 2)
    assert (scores.accuracy, scores.precision, scores.recall, scores.f1) == (0, 0, 0, 0)


def test_many_topics_do_not_overflow_short_labels():
    labels = np.array([299], np.int16)
    assert score(of(labels), of(labels), 300).confusion[299, 299] == 1


def test_macro_f1_the_largest_topic_and_a_topic_that_is_almost_never_predicted():
    gold, predicted = np.array([0] * 10 + [1] * 6 + [2] * 2), np.array([0] * 15 + [1, 2, 0])
    scores = score(of(gold), of(predicted), 4)
    assert scores.macro_f1 == pytest.approx((20 / 26 + 2 / 7 + 2 / 3) / 3)
    assert majority_scores(of(gold), 4).accuracy == 10 / 18
    assert scores.rarely_predicted.tolist() == [1]

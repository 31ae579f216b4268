import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from tests.helpers import make_corpus, tiny_reviews
from topiclens.analysis.topics.pairs import if_merged, labelled_both_ways, opening_pair, position_counts
from topiclens.corpus.annotation import Annotation, Annotations


def test_the_view_opens_on_the_papers_pair_else_on_the_most_confused(sample):
    assert [sample.topics[topic] for topic in opening_pair(sample, None)] == ["Summary/Verdict", "Introduction"]
    corpus = tiny_reviews(2)
    assert opening_pair(corpus, None) is None
    assert opening_pair(corpus, np.array([1, 0, 1, 1, 0, 0, 0, 0, 1, 1, 2, 2])) == (2, 0)


def test_merged_scores_are_those_of_merged_labels():
    gold, predicted = np.random.default_rng(0).integers(4, size=(2, 200))
    merged = if_merged(*map(Annotations.of_labels, (gold, predicted)), 4, 3, 1)
    gold, predicted = np.where(gold == 1, 3, gold), np.where(predicted == 1, 3, predicted)
    assert merged.accuracy == pytest.approx(accuracy_score(gold, predicted))
    assert merged.f1 == pytest.approx(f1_score(gold, predicted, average="weighted"))


def test_a_sentence_with_both_merged_topics_counts_once():
    gold, predicted = (Annotations.of(map(Annotation, sets)) for sets in ([(0, 1), (2, 1), ()], [(1,), (2,), (0, 1)]))
    merged = if_merged(gold, predicted, 3, 0, 1)
    assert (merged.support.tolist(), merged.predicted.tolist()) == ([2, 0, 1], [2, 0, 1])
    assert merged.topic_f1.tolist() == [0.5, 0, 1]


def test_positions_and_identical_sentences():
    corpus = make_corpus([("Buy it.", "A"), ("Fine.", "A")], [("Fine.", "A"), ("buy  IT.", "B")])
    assert position_counts(corpus, 0).tolist() == [0, 0, 2, 0, 0, 0, 0, 1, 0, 0]
    assert labelled_both_ways(corpus, 0, 1) == [([0], [3])]

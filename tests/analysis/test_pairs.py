import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from tests.helpers import make_corpus, tiny_reviews
from topiclens.analysis.audit import Place
from topiclens.analysis.metrics import score
from topiclens.analysis.pairs import if_merged, labelled_both_ways, opening_pair, position_counts
from topiclens.analysis.search import Query, documents_matching, find_sentences


def test_the_view_opens_on_the_papers_pair_else_on_the_most_confused(sample):
    assert [sample.topics[topic] for topic in opening_pair(sample, None)] == ["Summary/Verdict", "Introduction"]
    corpus = tiny_reviews(2)
    assert opening_pair(corpus, None) is None
    assert opening_pair(corpus, np.array([1, 0, 1, 1, 0, 0, 0, 0, 1, 1, 2, 2])) == (2, 0)


def test_merged_scores_are_those_of_merged_labels():
    gold, predicted = np.random.default_rng(0).integers(4, size=(2, 200))
    merged = if_merged(score(gold, predicted, 4), 3, 1)
    gold, predicted = np.where(gold == 1, 3, gold), np.where(predicted == 1, 3, predicted)
    assert merged.accuracy == pytest.approx(accuracy_score(gold, predicted))
    assert merged.f1 == pytest.approx(f1_score(gold, predicted, average="weighted"))


def test_positions_and_identical_sentences():
    corpus = make_corpus([("Buy it.", "A"), ("Fine.", "A")], [("Fine.", "A"), ("buy  IT.", "B")])
    assert position_counts(corpus, 0).tolist() == [0, 0, 2, 0, 0, 0, 0, 1, 0, 0]
    assert labelled_both_ways(corpus, 0, 1) == [([0], [3])]


def test_a_search_meets_every_part():
    corpus, statuses = tiny_reviews(2), np.arange(12) % 2

    def found(predicted=corpus.labels[::-1], **parts):
        return find_sentences(corpus, Query(**parts.pop("query", {}), **parts), predicted, statuses).tolist()

    assert found(text="BRIGHT") == [0, 1, 6, 7]
    assert found(text=".*") == []
    assert found(gold=1, status=1) == [3, 9]
    assert found(place=Place.CLOSING) == found(query={"predicted": 0}) == [4, 5, 10, 11]
    assert found(None, query={"predicted": 0}) == []
    assert documents_matching(corpus, "keys 1").tolist() == documents_matching(corpus, "D2").tolist() == [1]

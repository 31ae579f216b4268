"""The detector of changes with the weights that it comes with, and its features."""

from dataclasses import replace

import numpy as np
import pytest

from topiclens import MeHmmPlus
from topiclens.arrays import offsets
from topiclens.corpus.tokens import Tokens
from topiclens.models.plus.change_features import _least_of_each, features_of_sentences, statements
from topiclens.models.plus.clauses import find_clauses
from topiclens.models.plus.detector import usual_detector

OFTEN, SELDOM = np.array([[4.0, 6], [6, 4]]), np.array([[9.0, 1], [1, 9]])


def features(texts, of_clauses, rate=0.6):
    clauses, log_probs = find_clauses(Tokens.of(texts)), np.log(np.full((len(texts), 2), 0.5))
    changes, shares = np.full(len(texts), 0.5), np.array([0.75, 0.25])
    return features_of_sentences(clauses, np.array(of_clauses), changes, log_probs, shares, rate)


def test_the_features_are_those_worked_by_hand():
    found = features(["a b c, d e f g h i", "a b c and d e f", "a b"], [[0.9, 0.1], [0.2, 0.8], *[[1.0, 0]] * 3], 0.3)
    assert found["has a cut"].tolist() == [1, 1, 0]
    assert found["shortness"] == pytest.approx([2, 20 / 7, 5])
    assert found["rate with no mark"] == pytest.approx(np.log([1, 0.5, 0.5]))
    assert found["disagreement"] == pytest.approx(np.log([0.71 / 0.31, 0.01 / 1.01, 1]))
    assert found["common topic's share"] == pytest.approx([0.2 * 0.75 + 0.1 * 0.25, 0.75, 0.75])


def test_statements_are_counted_by_their_linking_verbs():
    texts = ["It isn't loud, and it looks good.", "Buy it.", "It is, it was, it is and it was.", "Keys are firm."]
    assert statements(Tokens.of(texts)).tolist() == [2, 0, 3, 1]


def test_the_least_of_each_run_is_numpys():
    rng = np.random.default_rng(0)
    starts = offsets(rng.integers(1, 5, size=30))
    rows, least = rng.random((starts[-1], 4)), np.empty((30, 4))
    _least_of_each(rows, starts, least)
    assert np.array_equal(least, np.minimum.reduceat(rows, starts[:-1]))


def test_length_and_disagreement_each_make_a_change_likelier():
    short, long = "a b c, d e f", "a b c d e f g h i j, k l m n o p q r s t"
    agree, differ = [[0.9, 0.1]] * 2, [[0.9, 0.1], [0.1, 0.9]]
    detector = usual_detector(OFTEN)
    found = detector.probabilities(features([short, short, long, long], [*agree, *differ] * 2))
    assert found[0] < found[1] < found[3] and found[0] < found[2] < detector.threshold < found[3]


def test_how_often_topics_change_decides_how_far_the_usual_detector_is_trusted():
    assert [usual_detector(counts).only_confirms for counts in (OFTEN, SELDOM)] == [False, True]
    assert usual_detector(np.zeros((2, 2))) is None


def test_in_long_passages_it_splits_no_sentence_that_the_chain_keeps_whole(sample):
    model, corpus = MeHmmPlus(encoder=None).fit(sample.select(range(40))), sample.select(range(40, 60))
    labeller = model._labeller(corpus)
    with_it, without = (
        one.label(model.alpha, "posterior").is_split for one in (labeller, replace(labeller, detector=None))
    )
    assert 0 < with_it.sum() < without.sum() and without[with_it].all()
    assert not model.decode(corpus, [model.alpha], "posterior")[0].is_change_calibrated

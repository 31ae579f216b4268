from itertools import permutations

import numpy as np
import pytest

from tests.helpers import make_corpus, tiny_reviews
from topiclens.analysis.topics.outlines import likeliest_path, typical_outlines
from topiclens.models.registry import MODELS, make_model


def documents(*orders):
    return make_corpus(*([("x", None if topic == "-" else topic) for topic in order] for order in orders))


@pytest.mark.parametrize("length", [2, 3, 5])
@pytest.mark.parametrize("seed", range(5))
def test_the_path_is_the_likeliest_of_all_without_a_repeat(seed, length):
    opening, closing, *steps = np.random.default_rng(seed).dirichlet(np.ones(5), 7)
    steps = np.array(steps)

    def probability(path):
        return opening[path[0]] * steps[path[:-1], path[1:]].prod() * closing[path[-1]]

    expected = max(permutations(range(5), length), key=probability)
    assert tuple(likeliest_path(opening, steps, closing, length)) == expected


@pytest.mark.parametrize("name", MODELS)
def test_every_model_finds_the_order_that_all_documents_keep(name):
    corpus = tiny_reviews()
    [outline] = typical_outlines(corpus, make_model(name).fit(corpus).transitions(0.0001))
    assert [(passage.topic, passage.sentences) for passage in outline] == [(0, 2), (1, 2), (2, 2)]


def test_without_transitions_the_gold_labels_are_counted():
    short, long = typical_outlines(documents("AAC", "AC", "A-BC", "ABBBC", "AAAA"), None)
    assert np.ravel(short).tolist() == pytest.approx([0, 1, 5 / 4, 2, 1 / 2, 1])
    assert np.ravel(long).tolist() == pytest.approx([0, 1, 5 / 4, 1, 1 / 2, 2, 2, 1, 1])


def test_the_transitions_decide_and_their_diagonal_does_not():
    corpus = documents("ABCD", "ABCD")
    for stay in (0, 1000):
        transitions = np.eye(4)[[2, 3, 1, 0]] + stay * np.eye(4)
        [outline] = typical_outlines(corpus, transitions / (1 + stay))
        assert [(passage.topic, passage.probability) for passage in outline] == [(0, 1), (2, 1), (1, 1), (3, 1)]


@pytest.mark.parametrize("orders", [("AA", "B"), ("--",)])
def test_documents_on_one_topic_have_no_outline(orders):
    assert typical_outlines(documents(*orders), None) == []

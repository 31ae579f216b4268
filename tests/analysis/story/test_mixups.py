import numpy as np
import pytest
from scipy.stats import spearmanr

from topiclens.analysis.story.mixups import MOST_TOPICS, Mixups


def test_a_pair_is_rated_by_its_mistakes_both_ways_and_an_empty_topic_is_in_none():
    confusion = np.array([[8, 0, 0, 2], [1, 9, 0, 0], [0, 0, 0, 0], [4, 0, 1, 15]])
    mixups = Mixups.of(confusion, np.arange(16.0).reshape(4, 4))
    assert mixups.pairs.tolist() == [[0, 3], [0, 1], [1, 3]]
    assert mixups.rates.tolist() == pytest.approx([6 / 30, 1 / 20, 0])
    assert mixups.pvo.tolist() == [3, 1, 7]
    assert (mixups.correlation, mixups.thirds, mixups.is_foretold, mixups.left_out) == (None, [], False, 0)


@pytest.mark.parametrize("sign", [1, -1])
def test_overlap_foretells_confusion_only_where_they_rise_together(sign):
    mistakes = np.triu(np.random.default_rng(0).integers(0, 6, (8, 8)), 1)  # with ties
    mixups = Mixups.of(mistakes + 100 * np.eye(8, dtype=int), 50.0 + sign * mistakes)
    assert mixups.correlation == pytest.approx(spearmanr(mixups.pvo, mixups.rates).statistic)
    assert mixups.is_foretold == (sign > 0)


def test_of_many_topics_the_smallest_are_left_out():
    mixups = Mixups.of(np.diag(np.arange(1, 78)), np.ones((77, 77)))
    assert (mixups.left_out, mixups.pairs.min(), mixups.correlation) == (77 - MOST_TOPICS, 77 - MOST_TOPICS, None)

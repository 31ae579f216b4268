from collections import Counter

import numpy as np
import pytest
from scipy.special import betaln

from topiclens.analysis.compare.verdict import Outcome, Tally, outcome
from topiclens.analysis.intervals import confidence_sequence
from topiclens.corpus.annotation import Annotation, single

OURS, THEIRS, BOTH, NEITHER = Outcome
LOOKS = 200


def tally(won, lost, tied=0):
    return Tally(Counter({OURS: won, THEIRS: lost, NEITHER: tied}))


@pytest.fixture(scope="module")
def wins_needed():
    """For 1, 2, ... answers, the fewest wins at which a winner is named."""
    needed, won = [], 1
    for answers in range(1, LOOKS + 1):
        while won <= answers and not tally(won, answers - won).winner:
            won += 1
        needed.append(won)
    return np.array(needed)


def named(share, needed):
    """For 5,000 reviewers who look after every answer, whether they ever see us named, and them."""
    won = np.cumsum(np.random.default_rng(0).random((5000, len(needed))) < share, axis=1)
    return (won >= needed).any(axis=1), (np.arange(1, len(needed) + 1) - won >= needed).any(axis=1)


def test_between_equal_sources_a_winner_is_named_in_at_most_5_percent_of_runs(wins_needed):
    assert 0.01 < np.logical_or(*named(0.5, wins_needed)).mean() <= 0.05


def test_a_source_that_is_right_in_80_percent_is_named_within_60_answers_in_90_percent_of_runs(wins_needed):
    ours, theirs = named(0.8, wins_needed[:60])
    assert (ours & ~theirs).mean() >= 0.9


def test_ties_name_nobody_and_shrink_the_lead():
    assert [tally(*one).winner for one in ((9, 0), (0, 9), (9, 0, 50), (8, 0, 50))] == [OURS, THEIRS, OURS, None]
    found = tally(30, 10, 60)
    assert (found.lead.estimate, found.share(OURS).estimate, found.share(NEITHER).estimate) == (0.2, 0.3, 0.6)
    assert 0 <= found.lead.low < 0.2 < found.lead.high < tally(30, 10).lead.estimate
    assert tally(0, 0).lead == (0, -1, 1)


@pytest.mark.parametrize(("won", "lost"), [(3, 1), (48, 12), (100, 300)])
def test_the_interval_is_that_of_the_beta_binomial_mixture(won, lost):
    means = np.linspace(0.0001, 0.9999, 9999)
    wealth = betaln(won + 2, lost + 2) - betaln(2, 2) - won * np.log(means) - lost * np.log1p(-means)
    left = means[wealth < np.log(20)]
    assert confidence_sequence({1: won, 0: lost}) == pytest.approx((left[0], left[-1]), abs=0.002)


@pytest.mark.parametrize(
    ("ours", "theirs", "answer", "expected"),
    [
        (single(0), single(1), single(0), OURS),
        (single(0), single(1), single(2), NEITHER),
        (single(0), single(1), None, BOTH),
        (Annotation((0, 1)), Annotation((0,)), Annotation((1,)), OURS),
        (Annotation((0, 1)), Annotation((0,)), Annotation(()), THEIRS),
        (Annotation((0, 1)), Annotation((0, 2)), Annotation((0, 1, 2)), NEITHER),
        (Annotation((0,), (0,)), Annotation((0,), (1,)), Annotation((0,), (1,)), THEIRS),
        (Annotation((0,), (0,)), Annotation((0,), (1,)), single(0), NEITHER),
        (Annotation((0, 1), (0, 0)), Annotation((0,)), Annotation((0,), (0,)), THEIRS),
    ],
)
def test_an_answer_favours_the_side_that_it_follows_in_the_dispute(ours, theirs, answer, expected):
    assert outcome(ours, theirs, answer) == expected
    assert outcome(theirs, ours, answer) == {OURS: THEIRS, THEIRS: OURS}.get(expected, expected)

"""The chain's recursions against every path enumerated."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax

from topiclens.models.plus.chain import RESTART, best_path, change_probabilities, marginals, with_restart


@st.composite
def chains(draw):
    """Scores, two kinds of transition that are not probabilities, and the links of a few sequences."""
    states, rng = draw(st.integers(1, 3)), np.random.default_rng(draw(st.integers(0, 1000)))
    links = np.array([RESTART, *draw(st.lists(st.integers(0, 2), max_size=6))])
    return rng.normal(0, 2, (len(links), states)), with_restart(*np.exp(rng.normal(size=(2, states, states)))), links


def enumerate_paths(scores, transitions, links):
    steps, states = scores.shape
    paths = np.array(list(itertools.product(range(states), repeat=steps)))
    moves = np.log(transitions)[links[1:], paths[:, :-1], paths[:, 1:]]
    return paths, scores[np.arange(steps), paths].sum(axis=1) + moves.sum(axis=1)


@given(chains())
def test_marginals_are_sums_over_all_paths(chain):
    scores, transitions, links = chain
    paths, log_weights = enumerate_paths(*chain)
    probabilities = softmax(log_weights)[:, None]
    states, pairs = np.zeros_like(scores), np.zeros_like(transitions)
    np.add.at(states, (np.arange(len(links)), paths), probabilities)
    np.add.at(pairs, (links[1:], paths[:, :-1], paths[:, 1:]), probabilities)

    found = marginals(*chain)
    np.testing.assert_allclose(found.states, states, atol=1e-12)
    np.testing.assert_allclose(found.pairs, pairs, atol=1e-12)
    assert found.log_scales.sum() == pytest.approx(logsumexp(log_weights))


@given(chains())
def test_the_best_path_outweighs_every_other(chain):
    paths, log_weights = enumerate_paths(*chain)
    assert best_path(*chain).tolist() == paths[log_weights.argmax()].tolist()


@given(chains())
def test_a_change_is_as_likely_as_the_paths_that_hold_one(chain):
    paths, log_weights = enumerate_paths(*chain)
    sequences = np.split(paths, np.flatnonzero(chain[2] == RESTART)[1:], axis=1)
    expected = [softmax(log_weights) @ (np.ptp(sequence, axis=1) > 0) for sequence in sequences]
    np.testing.assert_allclose(change_probabilities(*chain, marginals(*chain).log_scales), expected, atol=1e-12)


def test_a_long_chain_of_extreme_scores_neither_overflows_nor_underflows():
    truth = np.random.default_rng(0).integers(5, size=20_000)
    scores = 1000.0 * np.eye(5)[truth] + 5000
    chain = scores, with_restart(np.eye(5) + 1e-9), np.r_[RESTART, np.ones(len(truth) - 1, int)]
    np.testing.assert_allclose(marginals(*chain).states, np.eye(5)[truth], atol=1e-9)
    assert np.array_equal(best_path(*chain), truth)


@given(chains())
def test_leaving_out_the_pairs_changes_no_probability(chain):
    np.testing.assert_allclose(marginals(*chain, count_pairs=False).states, marginals(*chain).states, atol=1e-12)

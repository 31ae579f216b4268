"""The decoders against every path enumerated, and against hmmlearn."""

import itertools

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from hypothesis import given
from hypothesis import strategies as st

from topiclens.arrays import offsets
from topiclens.models.numerics import decoding
from topiclens.models.numerics.decoding import (
    Chains,
    Sequences,
    posterior,
    relative_emissions,
    state_probabilities,
    viterbi,
)
from topiclens.models.paper.transitions import smooth

VOCABULARY = 12


def random_chains(rng, chains, states, stickiness=3.0):
    counts = rng.random((chains, states, states)) + stickiness * np.eye(states)
    emissions = rng.dirichlet(np.ones(VOCABULARY), states).T
    return Chains(rng.dirichlet(np.ones(states), chains), counts / counts.sum(axis=2, keepdims=True), emissions)


def random_sequences(rng, documents):
    """`documents` holds the length of each sentence of each document."""
    sentence_starts = offsets([length for document in documents for length in document])
    words = rng.integers(VOCABULARY, size=sentence_starts[-1])
    return Sequences(words, offsets([sum(document) for document in documents]), sentence_starts)


def log_probability(chains, chain, words, paths):
    """Of the words together with each of the paths, in float64."""
    start, transitions = np.log(chains.starts[chain]), np.log(chains.transitions[chain])
    emitted = np.log(chains.emissions.astype(float))[words, paths].sum(axis=-1)
    return start[paths[..., 0]] + transitions[paths[..., :-1], paths[..., 1:]].sum(axis=-1) + emitted


def one_chain(chains, chain):
    return Chains(chains.starts[[chain]], chains.transitions[[chain]], chains.emissions)


def assert_agrees_with_enumeration(chains, sequences):
    states = chains.starts.shape[1]
    best, (likeliest, changes) = viterbi(chains, sequences), posterior(chains, sequences)
    for chain in range(len(chains.starts)):
        marginals, true_changes = [], []
        for first, stop in itertools.pairwise(sequences.document_starts):
            words = sequences.words[first:stop]
            paths = np.array(list(itertools.product(range(states), repeat=len(words))))
            scores = log_probability(chains, chain, words, paths)
            found = log_probability(chains, chain, words, best[chain, first:stop])
            assert found == pytest.approx(scores.max(), abs=1e-4)
            weights = np.exp(scores - np.logaddexp.reduce(scores))
            marginals += [np.bincount(column, weights, states) for column in paths.T]
            edges = [at - first for at in sequences.sentence_starts if first <= at <= stop]
            true_changes += [weights[np.ptp(paths[:, a:b], axis=1) > 0].sum() for a, b in itertools.pairwise(edges)]
        marginals = np.array(marginals)
        np.testing.assert_allclose(state_probabilities(one_chain(chains, chain), sequences), marginals, atol=1e-5)
        chosen = marginals[np.arange(len(marginals)), likeliest[chain]]
        np.testing.assert_allclose(chosen, marginals.max(axis=1), atol=1e-5)
        np.testing.assert_allclose(changes[chain], true_changes, atol=1e-5)


def peer(chains, chain, implementation="scaling"):
    model = CategoricalHMM(chains.starts.shape[1], n_features=VOCABULARY, implementation=implementation)
    model.startprob_, model.transmat_ = chains.starts[chain], chains.transitions[chain]
    model.emissionprob_ = chains.emissions.T
    return model


def assert_agrees_with_hmmlearn(chains, sequences):
    """Paths are compared by their probability, since repeated words make exact ties."""
    column, lengths = sequences.words[:, None], np.diff(sequences.document_starts)
    best, likeliest = viterbi(chains, sequences), posterior(chains, sequences).paths
    for chain in range(len(chains.starts)):
        marginals = peer(chains, chain).predict_proba(column, lengths)
        np.testing.assert_allclose(state_probabilities(one_chain(chains, chain), sequences), marginals, atol=1e-4)
        chosen = marginals[np.arange(len(column)), likeliest[chain]]
        np.testing.assert_allclose(chosen, marginals.max(axis=1), atol=1e-4)
        found = sum(
            log_probability(chains, chain, sequences.words[a:b], best[chain, a:b])
            for a, b in itertools.pairwise(sequences.document_starts)
        )
        assert found == pytest.approx(peer(chains, chain).decode(column, lengths)[0], rel=0, abs=1e-3)


short_documents = st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=2), min_size=1, max_size=4)


@given(st.integers(0, 2**32), st.integers(1, 4), st.integers(1, 3), short_documents)
def test_paths_posteriors_and_change_probabilities_equal_brute_force(seed, states, chains, documents):
    rng = np.random.default_rng(seed)
    assert_agrees_with_enumeration(random_chains(rng, chains, states), random_sequences(rng, documents))


@pytest.mark.parametrize("seed", range(5))
def test_extreme_alphas_and_emissions_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    alphas = (1e-9, 1e-4, 1e12)
    counts = np.diag([5e6, 1e6, 10.0])  # no change was ever seen, and no document began with the last two topics
    chains = Chains(
        np.array([smooth(np.array([3000.0, 0, 0]), alpha) for alpha in alphas]),
        np.array([smooth(counts, alpha) for alpha in alphas]),
        relative_emissions(rng.normal(0, 20, (VOCABULARY, 3))),
    )
    assert_agrees_with_enumeration(chains, random_sequences(rng, [[8], [3, 5], [1, 6, 1]]))


@pytest.mark.parametrize("states", [2, 17, 30])
def test_many_uneven_documents_under_several_chains_equal_hmmlearn(states):
    rng = np.random.default_rng(states)
    documents = [[1], *([length] for length in rng.integers(1, 120, 70))]
    assert_agrees_with_hmmlearn(random_chains(rng, 3, states, stickiness=50), random_sequences(rng, documents))


@pytest.mark.parametrize("steps", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_documents_that_go_in_blocks_equal_brute_force(monkeypatch, seed, steps):
    monkeypatch.setattr(decoding, "_TABLE_CELLS", steps * 3 * decoding.LANES)
    rng = np.random.default_rng(seed)
    assert_agrees_with_enumeration(random_chains(rng, 2, 3), random_sequences(rng, [[3, 4], [1], [2, 1, 3], [4]]))


def test_a_document_of_100_000_words_equals_hmmlearn():
    rng = np.random.default_rng(0)
    assert_agrees_with_hmmlearn(random_chains(rng, 1, 5, stickiness=100), random_sequences(rng, [[25] * 4000]))


def test_a_long_sentence_holds_a_change_unless_every_word_keeps_one_topic():
    rng = np.random.default_rng(0)
    chains = random_chains(rng, 1, 3, stickiness=2000)
    emissions = 0.1 * chains.emissions + 0.9 / VOCABULARY  # weak evidence, so that the answer is far from 0 and 1
    chains, sequences = Chains(chains.starts, chains.transitions, emissions), random_sequences(rng, [[1000]])
    unchanging = log_probability(chains, 0, sequences.words, np.repeat(np.arange(3)[:, None], 1000, axis=1))
    expected = 1 - np.exp(unchanging - peer(chains, 0, "log").score(sequences.words[:, None])).sum()
    assert 0.1 < expected < 0.9
    assert posterior(chains, sequences).change_probabilities[0, 0] == pytest.approx(expected, abs=1e-3)


def test_threads_change_no_result(monkeypatch):
    rng = np.random.default_rng(0)
    chains = random_chains(rng, 5, 4)
    sequences = random_sequences(rng, rng.integers(1, 30, (41, 3)).tolist())

    def results():
        probabilities = state_probabilities(one_chain(chains, 0), sequences)
        return viterbi(chains, sequences), *posterior(chains, sequences), probabilities

    alone = results()
    monkeypatch.setattr(decoding, "_WORDS_PER_THREAD", 1)
    monkeypatch.setattr(decoding.os, "cpu_count", lambda: 3)
    for threaded, expected in zip(results(), alone, strict=True):
        np.testing.assert_array_equal(threaded, expected)


def test_no_documents_give_empty_results():
    rng = np.random.default_rng(0)
    chains, nothing = random_chains(rng, 2, 3), random_sequences(rng, [])
    assert viterbi(chains, nothing).shape == posterior(chains, nothing).change_probabilities.shape == (2, 0)

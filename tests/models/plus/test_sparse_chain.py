"""Many states: the passes that skip the usual transitions give what the whole matrices give."""

import numpy as np
import pytest
from scipy import sparse

from topiclens.models.plus import chain, sparse_chain, training
from topiclens.models.plus.training import FOLLOWS, Examples, train

STATES = 150


@pytest.fixture(params=range(3))
def case(request):
    """Exceptions lie above and below their row's usual weight."""
    random = np.random.default_rng(request.param)
    shape = 2, STATES, STATES
    factors = np.where(random.random(shape) < 0.08, np.exp(random.normal(-1, 2 + request.param, shape)), 1)
    transitions = chain.with_restart(*(random.uniform(0.1, 1, (2, STATES, 1)) * factors))
    links = np.r_[chain.RESTART, random.choice(3, 199, p=[0.1, 0.6, 0.3])].astype(np.int8)
    return random.normal(0, 6, (len(links), STATES)), transitions, links


def test_marginals_and_pairs_are_those_of_the_whole_matrices(case):
    scores, transitions, links = case
    whole, quick = chain.marginals(*case), chain.marginals(*case, count_pairs=False)
    np.testing.assert_allclose(quick.states, whole.states, atol=1e-9)
    np.testing.assert_allclose(quick.log_scales, whole.log_scales, atol=1e-8)
    few = sparse_chain.as_sparse(transitions)
    taken = sparse_chain.forward_backward(chain.emissions(scores)[0], few, links)[1]
    np.testing.assert_allclose(taken, whole.pairs[transitions != few.usual[:, :, None]], atol=1e-9)


def test_the_best_path_is_that_of_the_whole_matrices(case, monkeypatch):
    quick = chain.best_path(*case)
    monkeypatch.setattr(sparse_chain, "MANY_STATES", STATES)
    assert np.array_equal(quick, chain.best_path(*case))


def test_learning_only_the_seen_pairs_is_close_to_learning_all(monkeypatch):
    classes = np.concatenate([(start + np.arange(4)) % STATES for start in range(4 * STATES)])
    links = np.tile([chain.RESTART, *[FOLLOWS] * 3], 4 * STATES)
    features = sparse.csr_matrix(np.eye(STATES, dtype=np.float32)[classes] * (links == chain.RESTART)[:, None])
    examples = Examples([features], sparse.identity(STATES, format="csr"), classes, links, np.arange(len(classes)))
    counted = 0.01 * np.roll(np.eye(STATES), 1, axis=1)
    quick = train(examples, counted, 2)
    monkeypatch.setattr(training, "MANY_STATES", STATES)
    whole = train(examples, counted, 2)
    assert whole.log_transitions[counted > 0].min() > 2
    np.testing.assert_allclose(quick.log_transitions, whole.log_transitions, atol=0.3)

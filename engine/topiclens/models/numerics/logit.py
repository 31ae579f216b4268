"""A conditional logit (McFadden's choice model) with a normal prior. Logistic regression is its case of two classes.

Each feature gives every class a number, and has one weight that all classes share. scikit-learn has no such model.
"""

import numpy as np
from scipy.special import log_softmax

from topiclens.arrays import Bools, Floats, Ints

_NEWTON_STEPS = 30
_TOLERANCE = 1e-5


def fit_conditional_logit(features: Floats, labels: Ints, offset: Floats) -> Floats:
    """The most probable weights under a standard normal prior. `features` has shape (rows, classes, features).

    By Newton's method. scipy's `trust-exact` is as fast, but importing it adds 0.2 s to an audit of 3.6 s.
    """
    rows, flat = np.arange(len(labels)), features.reshape(-1, features.shape[2])

    def loss_and_probs(weights: Floats) -> tuple[float, Floats]:
        log_probs = log_softmax((flat @ weights).reshape(offset.shape) + offset, axis=1)
        return float(weights @ weights / 2 - log_probs[rows, labels].sum()), np.exp(log_probs)

    weights: Floats = np.zeros(features.shape[2])
    loss, probs = loss_and_probs(weights)
    for _ in range(_NEWTON_STEPS):
        expected = np.einsum("rc,rcf->rf", probs, features)
        hessian = (flat * probs.reshape(-1, 1)).T @ flat - expected.T @ expected + np.eye(len(weights))
        step = np.linalg.solve(hessian, (features[rows, labels] - expected).sum(axis=0) - weights)
        before = loss
        for _ in range(_NEWTON_STEPS):
            loss, probs = loss_and_probs(weights + step)
            if loss <= before:
                break
            step /= 2
        weights = weights + step
        if before - loss <= _TOLERANCE * len(labels):
            break
    return weights


def fit_with_prior(features: Floats, labels: Ints, mean: Floats, std: Floats | float) -> Floats:
    """As `fit_conditional_logit`, under another normal prior."""
    return np.asarray(mean + std * fit_conditional_logit(features * std, labels, features @ mean))


def fit_logistic(features: Floats, outcomes: Bools, mean: Floats, std: Floats | float) -> Floats:
    """Weights that make `features`, of shape (rows, features), the log odds of `outcomes`."""
    return fit_with_prior(np.stack([np.zeros_like(features), features], axis=1), outcomes.astype(np.int64), mean, std)


def log_odds(probabilities: Floats, least: float = 1e-4) -> Floats:
    return np.asarray(np.log(probabilities + least) - np.log(1 - probabilities + least))

"""A conditional logit (McFadden's choice model) with a normal prior. Logistic regression is its case of two classes.

Each feature gives every class a number, and has one weight that all classes share. scikit-learn has no such model.
"""

import numpy as np
from scipy.special import log_softmax

from topiclens.arrays import Bools, Floats, Ints

_TOLERANCE = 1e-5  # of the gradient, for each row


def fit_conditional_logit(features: Floats, labels: Ints, offset: Floats) -> Floats:
    """The most probable weights under a standard normal prior. `features` has shape (rows, classes, features)."""
    from scipy.optimize import minimize  # slow to import, and pages only predict

    rows, flat = np.arange(len(labels)), features.reshape(-1, features.shape[2])
    observed = features[rows, labels].sum(axis=0)

    def log_probs(weights: Floats) -> Floats:
        return np.asarray(log_softmax((flat @ weights).reshape(offset.shape) + offset, axis=1))

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logs = log_probs(weights)
        return weights @ weights / 2 - logs[rows, labels].sum(), weights + np.exp(logs).ravel() @ flat - observed

    def hessian(weights: Floats) -> Floats:
        probs = np.exp(log_probs(weights))
        expected = np.einsum("rc,rcf->rf", probs, features)
        return np.asarray((flat * probs.reshape(-1, 1)).T @ flat - expected.T @ expected + np.eye(len(weights)))

    start, tolerance = np.zeros(len(observed)), _TOLERANCE * max(len(rows), 1)
    return np.asarray(minimize(loss_and_gradient, start, method="trust-exact", jac=True, hess=hessian, tol=tolerance).x)


def fit_with_prior(features: Floats, labels: Ints, mean: Floats, std: Floats | float) -> Floats:
    """As `fit_conditional_logit`, under another normal prior."""
    return np.asarray(mean + std * fit_conditional_logit(features * std, labels, features @ mean))


def fit_logistic(features: Floats, outcomes: Bools, mean: Floats, std: Floats | float) -> Floats:
    """Weights that make `features`, of shape (rows, features), the log odds of `outcomes`."""
    return fit_with_prior(np.stack([np.zeros_like(features), features], axis=1), outcomes.astype(np.int64), mean, std)


def log_odds(probabilities: Floats, least: float = 1e-4) -> Floats:
    return np.asarray(np.log(probabilities + least) - np.log(1 - probabilities + least))

"""Weighing a few signals: a conditional logit (McFadden's choice model), of which logistic regression is a case."""

import numpy as np
from scipy.special import log_softmax

from topiclens.arrays import Bools, Floats, Ints

_NEWTON_STEPS = 30
_TOLERANCE = 1e-5


def fit_weights(table: Floats, labels: Ints, offset: Floats) -> Floats:
    """The most probable weights under a standard normal prior. `table` has shape (rows, topics, clues)."""
    rows, flat = np.arange(len(labels)), table.reshape(-1, table.shape[2])

    def measure(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax((flat @ weights).reshape(offset.shape) + offset, axis=1)
        return float(weights @ weights / 2 - logs[rows, labels].sum()), np.exp(logs)

    weights: Floats = np.zeros(table.shape[2])
    loss, chances = measure(weights)
    for _ in range(_NEWTON_STEPS):
        expected = np.einsum("rt,rtc->rc", chances, table)
        hessian = (flat * chances.reshape(-1, 1)).T @ flat - expected.T @ expected + np.eye(len(weights))
        step = np.linalg.solve(hessian, (table[rows, labels] - expected).sum(axis=0) - weights)
        before = loss
        for _ in range(_NEWTON_STEPS):
            loss, chances = measure(weights + step)
            if loss <= before:
                break
            step /= 2
        weights = weights + step
        if before - loss <= _TOLERANCE * len(labels):
            break
    return weights


def fit_around(table: Floats, labels: Ints, usual: Floats, spread: Floats | float) -> Floats:
    """As `fit_weights`, under a normal prior with the mean `usual` and the standard deviation `spread`."""
    return np.asarray(usual + spread * fit_weights(table * spread, labels, table @ usual))


def fit_odds(signals: Floats, outcomes: Bools, usual: Floats, spread: Floats | float) -> Floats:
    """Weights that make `signals`, of shape (rows, signals), the log odds of `outcomes`."""
    return fit_around(np.stack([np.zeros_like(signals), signals], axis=1), outcomes.astype(np.int64), usual, spread)


def log_odds(probabilities: Floats, least: float = 1e-4) -> Floats:
    return np.asarray(np.log(probabilities + least) - np.log(1 - probabilities + least))

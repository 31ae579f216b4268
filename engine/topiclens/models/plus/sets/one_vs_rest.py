"""A linear model for each of many yes-or-no targets, all fitted at once."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from topiclens.arrays import Floats
from topiclens.models.numerics.products import padded, product, transposed_product
from topiclens.models.plus.training import Examples, make_batches

_PENALTY = 0.1
_RATE, _RATE_WITH_VECTORS, _INTERCEPT_RATE = 1.5, 0.7, 0.5
_FEWEST_STEPS, _ENOUGH_EXAMPLES = 72, 20_000
_EPOCHS, _EPOCHS_WITH_ENOUGH = 4, 3
_RIDGE_PENALTY, _RIDGE_STEPS = 1.0, 12


class Logistic(NamedTuple):
    weights: Floats
    """Shape (features, targets)."""
    vector_weights: Floats
    """Shape (dimensions, targets). Without vectors it has no row."""
    intercepts: Floats


def fit_logistic_regressions(examples: Examples, vectors: Floats | None, targets: sparse.csr_matrix) -> Logistic:
    """By Adagrad, on the sparse features and the `vectors` together. `examples.classes` are rows of the other two."""
    rng, (size, width) = np.random.default_rng(0), targets.shape
    batches = make_batches(examples, rng)
    wanted = [targets[batch.classes].nonzero() for batch in batches]
    vectors = np.zeros((size, 0), np.float32) if vectors is None else vectors
    centre, rate = vectors.mean(axis=0, dtype=np.float32), _RATE_WITH_VECTORS if vectors.size else _RATE
    counts, penalty = targets.getnnz(axis=0), _PENALTY / len(batches)
    intercepts, intercept_history = np.log((counts + 0.5) / (size - counts + 0.5), dtype=np.float32), np.ones(width)
    weights = padded(np.zeros((examples.item_features.shape[1], width), np.float32))
    history = np.full_like(weights, 0.01)
    dense, dense_history = np.zeros((len(centre), width), np.float32), np.full(width, 0.01, np.float32)
    epochs = max(_EPOCHS if size < _ENOUGH_EXAMPLES else _EPOCHS_WITH_ENOUGH, -(-_FEWEST_STEPS // len(batches)))
    for number in np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)]):
        bags, feature_items, held, rows, _ = batches[number]
        own, centred = weights.take(held, axis=0), vectors[rows].astype(np.float32) - centre
        errors = sigmoid(
            product(bags, transposed_product(feature_items, own))[:, :width] + intercepts + centred @ dense
        )
        errors[wanted[number]] -= 1
        gradient = product(feature_items, transposed_product(bags, errors)) + penalty * own
        history[held] = squares = history.take(held, axis=0) + gradient * gradient
        weights[held] = own - rate * gradient / np.sqrt(squares)
        gradient = centred.T @ errors + penalty * dense
        dense_history += (gradient * gradient).sum(axis=0) / max(len(dense), 1)  # one rate for all dimensions
        dense -= rate * gradient / np.sqrt(dense_history)
        intercept_history += (gradient := errors.sum(axis=0)) ** 2
        intercepts -= _INTERCEPT_RATE * gradient / np.sqrt(intercept_history)
    return Logistic(np.ascontiguousarray(weights[:, :width]), dense, intercepts - centre @ dense)


def fit_ridges(bags: sparse.csr_matrix, item_features: sparse.csr_matrix, targets: Floats) -> Floats:
    """Ridge regression on the features `bags @ item_features`, with no intercept. Shape (features, targets).

    By a few conjugate gradients on the dual. They never make the features or their Gram matrix, as scikit-learn would.
    """
    by_item, by_feature = bags.astype(np.float32).tocsc(), item_features.astype(np.float32).tocsc()
    wide = padded(targets)

    def weights_of(duals: Floats) -> Floats:
        return transposed_product(by_feature, transposed_product(by_item, duals.reshape(wide.shape)))

    def system(duals: Floats) -> Floats:
        return product(by_item, product(by_feature, weights_of(duals))).ravel() + _RIDGE_PENALTY * duals

    duals, _ = cg(LinearOperator((wide.size, wide.size), system, dtype=np.float32), wide.ravel(), maxiter=_RIDGE_STEPS)
    return np.ascontiguousarray(weights_of(duals)[:, : targets.shape[1]])


def sigmoid(logits: Floats) -> Floats:
    """Several times as quick as scipy's `expit` in float32."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -60))))

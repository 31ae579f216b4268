"""The paper's stochastic gradient descent for many topics at once, each in a SIMD lane.

scikit-learn passes over the sentences for one topic after the other. These are the same steps at the same rate, but
all topics see the sentences in one order, which is 5.5 times as fast on 40,000 sentences of 27 topics.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.models.numerics.kernels import kernel
from topiclens.models.numerics.products import kernel_arrays, padded, vectors
from topiclens.models.numerics.simd import LANES, every_lane, load, store

PENALTY = 1e-5
MOST_EPOCHS = 1000

_TOLERANCE, _PATIENCE = 1e-3, 5  # a topic stops once its mean loss has not fallen by that much for so many epochs
_HEAD_START = PENALTY**-0.75  # Bottou's rate is 1 / (PENALTY · (this + the steps so far))
_INTERCEPT_RATE = 0.01


def one_against_rest(bags: sparse.csr_matrix, classes: Ints, orders: Iterable[Ints]) -> tuple[Floats, Floats]:
    """Weights of shape (classes, columns) and intercepts, with the classes balanced. Each of `orders` is an epoch."""
    rows, counts = kernel_arrays(bags), np.bincount(classes)
    balance, classes = len(classes) / (len(counts) * counts), classes.astype(np.int64)
    unscaled, intercepts = padded(np.zeros((bags.shape[1], len(counts)), np.float32)), np.zeros(len(counts))
    kept_weights, kept_intercepts = np.empty((len(counts), bags.shape[1]), np.float32), np.empty(len(counts))
    best, stalled, going = np.full(len(counts), np.inf), np.zeros(len(counts), int), np.arange(len(counts))
    for epoch, order in enumerate(orders):
        losses = np.zeros(len(counts))
        _epoch(*rows, classes, balance, order, epoch * len(order), going, vectors(unscaled), intercepts, losses)
        scale = (_HEAD_START - 1) / (_HEAD_START - 1 + (epoch + 1) * len(order))
        kept_weights[going], kept_intercepts[going] = scale * unscaled[:, going].T, intercepts[going]
        stalled = np.where(losses > best - _TOLERANCE * len(order), stalled + 1, 0)
        best, going = np.minimum(best, losses), going[stalled[going] < _PATIENCE]
        if not len(going):
            break
    return kept_weights, kept_intercepts


@kernel
def _epoch(
    starts: Ints, columns: Ints, values: Floats, classes: Ints, balance: Floats, order: Ints, done: int, going: Ints,
    unscaled: Floats, intercepts: Floats, losses: Floats,
) -> None:  # fmt: skip
    """One step for each sentence, for the classes `going`.

    The penalty shrinks all weights by one factor at each step. It is kept apart from them, and since it falls as fast
    as the rate, every step moves the `unscaled` weights at one rate.
    """
    parts = unscaled.shape[1]
    sums, moves = np.empty((parts, LANES), np.float32), np.zeros((parts, LANES), np.float32)
    sum_of, move_of = sums.ravel(), moves.ravel()
    for step, row in enumerate(order):
        time = _HEAD_START + done + step
        for part in range(parts):
            total = every_lane(0)
            for at in range(starts[row], starts[row + 1]):
                total = total + every_lane(values[at]) * load(unscaled, (np.int64(columns[at]), part))
            store(sums, (part,), total)
        for topic in going:
            score = sum_of[topic] * (_HEAD_START - 1) / (time - 1) + intercepts[topic]
            is_own = topic == classes[row]
            margin = score if is_own else -score
            small = math.exp(-abs(margin))
            losses[topic] += math.log(1 + small) + max(-margin, 0)
            pull = (small if margin > 0 else 1) / (1 + small) * (balance[topic] if is_own else -1) / PENALTY
            move_of[topic] = pull / (_HEAD_START - 1)
            intercepts[topic] += pull / time * _INTERCEPT_RATE
        for part in range(parts):
            move = load(moves, (part,))
            for at in range(starts[row], starts[row + 1]):
                place = (np.int64(columns[at]), part)
                store(unscaled, place, load(unscaled, place) + every_lane(values[at]) * move)

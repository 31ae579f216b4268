"""The paper's stochastic gradient descent for many topics at once, each in a SIMD lane.

scikit-learn passes over the sentences for one topic after the other. These are the same steps at the same rate, but
all topics see the sentences in one order, so one pass serves them all.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.models.numerics.kernels import kernel
from topiclens.models.numerics.products import kernel_arrays, padded, vectors
from topiclens.models.numerics.simd import every_lane, if_above, larger, load, store

PENALTY = 1e-5
MOST_EPOCHS = 1000

_TOLERANCE, _PATIENCE = 1e-3, 5  # a topic stops once its mean loss has not fallen by that much for so many epochs
_HEAD_START = PENALTY**-0.75  # Bottou's rate is 1 / (PENALTY · (this + the steps so far))
_INTERCEPT_RATE = 0.01
_AT_ONCE = 4096  # sentences: they are copied to lie side by side, and float32 still sums their losses well


def one_against_rest(bags: sparse.csr_matrix, classes: Ints, orders: Iterable[Ints]) -> tuple[Floats, Floats]:
    """Weights of shape (classes, columns) and intercepts, with the classes balanced. Each of `orders` is an epoch."""
    counts, classes = np.bincount(classes), classes.astype(np.int64)
    balance, unscaled = (
        len(classes) / (len(counts) * counts),
        padded(np.zeros((bags.shape[1], len(counts)), np.float32)),
    )
    by_lane = np.zeros((4, unscaled.shape[1]), np.float32)
    numbers, is_going, intercepts, new_losses = by_lane
    numbers[:] = np.arange(len(numbers))
    kept_weights, kept_intercepts = np.empty((len(counts), bags.shape[1]), np.float32), np.empty(len(counts))
    best, stalled, going = np.full(len(counts), np.inf), np.zeros(len(counts), int), np.arange(len(counts))
    for epoch, order in enumerate(orders):
        losses, is_going[:] = np.zeros(len(counts)), np.isin(numbers, going)
        for start in range(0, len(order), _AT_ONCE):
            rows, new_losses[:], done = order[start : start + _AT_ONCE], 0, epoch * len(order) + start
            _steps(*kernel_arrays(bags[rows]), classes[rows], balance, done, vectors(unscaled), *vectors(by_lane))
            losses += new_losses[: len(counts)]
        scale = (_HEAD_START - 1) / (_HEAD_START - 1 + (epoch + 1) * len(order))
        kept_weights[going], kept_intercepts[going] = scale * unscaled[:, going].T, intercepts[going]
        stalled = np.where(losses > best - _TOLERANCE * len(order), stalled + 1, 0)
        best, going = np.minimum(best, losses), going[stalled[going] < _PATIENCE]
        if not len(going):
            break
    return kept_weights, kept_intercepts


@kernel
def _exp_of_minus(x: Any) -> Any:
    """e^−x for x ≥ 0, to about five places: the 64th power of a short series. The library's would go lane by lane."""
    one, most = every_lane(1), every_lane(30)
    x = if_above(x, most, most, x) * every_lane(1 / 64)
    power = one / (one + x * (one + x * (every_lane(1 / 2) + x * (every_lane(1 / 6) + x * every_lane(1 / 24)))))
    for _ in range(6):
        power = power * power
    return power


@kernel
def _log1p(x: Any) -> Any:
    """log(1 + x) for x from 0 to 1, to about four places, as 2 · artanh(x / (2 + x))."""
    z = x / (every_lane(2) + x)
    return z * (every_lane(2) + z * z * (every_lane(2 / 3) + z * z * (every_lane(2 / 5) + z * z * every_lane(2 / 7))))


@kernel
def _steps(
    starts: Ints, columns: Ints, values: Floats, classes: Ints, balance: Floats, done: int, unscaled: Floats,
    numbers: Floats, is_going: Floats, intercepts: Floats, losses: Floats,
) -> None:  # fmt: skip
    """One step for each sentence, for the classes that are still going. The last four arrays have a lane a class.

    The penalty shrinks all weights by one factor at each step. It is kept apart from them, and since it falls as fast
    as the rate, every step moves the `unscaled` weights at one rate.
    """
    zero, one = every_lane(0), every_lane(1)
    for row, own in enumerate(classes):
        time = _HEAD_START + done + row
        for part in range(unscaled.shape[1]):
            total = zero
            for at in range(starts[row], starts[row + 1]):
                total = total + every_lane(values[at]) * load(unscaled, (np.int64(columns[at]), part))
            score = total * every_lane((_HEAD_START - 1) / (time - 1)) + load(intercepts, (part,))
            apart = load(numbers, (part,)) - every_lane(own)
            margin = if_above(apart * apart, zero, zero - score, score)
            small = _exp_of_minus(larger(margin, zero - margin))
            store(losses, (part,), load(losses, (part,)) + _log1p(small) + larger(zero - margin, zero))
            side = if_above(apart * apart, zero, zero - one, every_lane(balance[own])) * load(is_going, (part,))
            pull = if_above(margin, zero, small, one) / (one + small) * side
            store(intercepts, (part,), load(intercepts, (part,)) + pull * every_lane(_INTERCEPT_RATE / PENALTY / time))
            move = pull * every_lane(1 / PENALTY / (_HEAD_START - 1))
            for at in range(starts[row], starts[row + 1]):
                place = (np.int64(columns[at]), part)
                store(unscaled, place, load(unscaled, place) + every_lane(values[at]) * move)

"""The passes of `chain` for many states, of which few ever follow each other.

A row of transitions is then one usual weight with a few exceptions, so a step costs K + exceptions, and not K².
"""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints, offsets
from topiclens.models.numerics.kernels import kernel

MANY_STATES = 128
"""Up to here a whole matrix stays in the processor's cache, and SIMD makes up for the wasted work."""

_MOST_EXCEPTIONS = 0.1  # of the cells


class SparseTransitions(NamedTuple):
    usual: Floats
    """Shape (kinds of link, K): the weight of going from a state to any that is no exception."""
    starts: Ints
    """Offsets of each link's exceptions."""
    rows: Ints
    columns: Ints
    weights: Floats


def as_sparse(transitions: Floats) -> SparseTransitions | None:
    """The same transitions exactly. None if the whole matrices are quicker."""
    if transitions.shape[1] <= MANY_STATES:
        return None
    usual = np.partition(transitions, middle := transitions.shape[1] // 2, axis=2)[:, :, middle].copy()
    is_exception = transitions != usual[:, :, None]
    if (counts := is_exception.sum(axis=(1, 2))).max() > _MOST_EXCEPTIONS * transitions[0].size:
        return None
    _, rows, columns = (one.astype(np.uint32) for one in np.nonzero(is_exception))
    return SparseTransitions(usual, offsets(counts), rows, columns, transitions[is_exception])


def forward_backward(emissions: Floats, transitions: SparseTransitions, links: Ints) -> tuple[Floats, Floats, Floats]:
    """Each step's probability of each state, how often each exception is expected to be taken, and the scales."""
    usual, starts, rows, columns, weights = transitions
    excess = weights - usual[np.repeat(np.arange(len(usual)), np.diff(starts)), rows]
    table, scales, taken = np.empty(emissions.shape), np.empty(len(links)), np.zeros(len(rows))
    arrays = emissions, usual, starts.astype(np.uint32), rows, columns, excess, links, table, scales
    _forward(*arrays)
    _backward(*arrays, taken, np.ones((2, emissions.shape[1])))
    return table, taken * weights, scales


def add_best_paths(table: Floats, transitions: SparseTransitions, log_incoming: Floats, links: Ints) -> None:
    """Add to each score in `table` that of the best path into it."""
    usual, starts, rows, columns, weights = transitions
    logs = np.log(usual), starts.astype(np.uint32), rows, columns, np.log(weights)
    _best_paths(table, *logs, log_incoming, links, np.empty(table.shape[1]))


@kernel
def _forward(
    emissions: Floats, usual: Floats, starts: Ints, rows: Ints, columns: Ints, excess: Floats, links: Ints,
    table: Floats, scales: Floats,
) -> None:  # fmt: skip
    steps, states = emissions.shape
    for t in range(steps):
        link, now, before, shared = links[t], table[t], table[t - 1], 0.0 if t else 1.0
        for i in range(states if t else 0):
            shared += before[i] * usual[link, i]
        for j in range(states):
            now[j] = shared
        for at in range(starts[link], starts[link + 1]):
            now[columns[at]] += before[rows[at]] * excess[at]
        total = 0.0
        for j in range(states):
            now[j] *= emissions[t, j]
            total += now[j]
        for j in range(states):
            now[j] /= total
        scales[t] = total


@kernel
def _backward(
    emissions: Floats, usual: Floats, starts: Ints, rows: Ints, columns: Ints, excess: Floats, links: Ints,
    table: Floats, scales: Floats, taken: Floats, ones: Floats,
) -> None:  # fmt: skip
    steps, states = emissions.shape
    beta, ahead = ones[0], ones[1]
    for t in range(steps - 1, 0, -1):
        link, before, total = links[t], table[t - 1], 0.0
        for j in range(states):
            ahead[j] = beta[j] * emissions[t, j] / scales[t]
            total += ahead[j]
        for i in range(states):
            beta[i] = usual[link, i] * total
        for at in range(starts[link], starts[link + 1]):
            onward = ahead[columns[at]]
            beta[rows[at]] += excess[at] * onward
            taken[at] += before[rows[at]] * onward
        for i in range(states):
            before[i] *= beta[i]


@kernel
def _best_paths(
    table: Floats, log_usual: Floats, starts: Ints, rows: Ints, columns: Ints, log_weights: Floats,
    log_incoming: Floats, links: Ints, best: Floats,
) -> None:  # fmt: skip
    """One state leads in every usual transition. Only where its own exception is lower must all be tried."""
    steps, states = table.shape
    for t in range(1, steps):
        link, before, leader, lead = links[t], table[t - 1], 0, -1e300
        for i in range(states):
            if before[i] + log_usual[link, i] > lead:
                leader, lead = i, before[i] + log_usual[link, i]
        for j in range(states):
            best[j] = lead
        for at in range(starts[link], starts[link + 1]):
            row, column = rows[at], columns[at]
            best[column] = max(best[column], before[row] + log_weights[at])
            if row == leader and log_weights[at] < log_usual[link, row]:
                best[column] = -1e300
                for i in range(states):
                    best[column] = max(best[column], before[i] + log_incoming[link, column, i])
        for j in range(states):
            table[t, j] += best[j]

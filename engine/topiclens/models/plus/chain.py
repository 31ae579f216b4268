"""Forward-backward and Viterbi for a chain whose transitions differ from step to step.

Step `t` is entered through the matrix `transitions[links[t]]`, which need only be positive. A matrix of ones
forgets the past, so many sequences run end to end as one chain, each opening with the link `RESTART`.

Shapes: scores (steps, K), in logs; transitions (kinds of link, K, K), from row to column; links (steps,).
"""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.models.kernels import kernel

RESTART = 0


class Marginals(NamedTuple):
    states: Floats
    """Shape (steps, K): each step's probability of each state."""
    pairs: Floats
    """Shape (kinds of link, K, K): how often each transition is expected to be taken."""
    log_scales: Floats
    """Shape (steps,). Their sum over a sequence is log Z, the log of the summed weight of all its paths."""


def with_restart(*transitions: Floats) -> Floats:
    """The matrices of the links 1, 2, …, after that of `RESTART`."""
    return np.array([np.ones_like(transitions[0]), *transitions], dtype=float)


def marginals(scores: Floats, transitions: Floats, links: Ints) -> Marginals:
    emissions, peaks = _emissions(scores)
    states, pairs, scales = np.zeros_like(emissions), np.zeros_like(transitions), np.empty(len(links))
    links = links.astype(np.int8, copy=False)
    _forward(emissions, transitions, links, states, scales)
    _backward(emissions, transitions, links, scales, states, pairs, np.ones((2, scores.shape[1])))
    return Marginals(states, pairs * transitions, np.log(scales) + peaks)


def best_path(scores: Floats, transitions: Floats, links: Ints) -> Ints:
    """Viterbi: the state of each step on the path of greatest weight."""
    path = np.empty(len(links), np.int64)
    _viterbi(np.array(scores, dtype=float, order="C"), np.log(transitions), links.astype(np.int8, copy=False), path)
    return path


def change_probabilities(scores: Floats, transitions: Floats, links: Ints, log_scales: Floats) -> Floats:
    """For each sequence, 1 − Σ_k weight(the path that stays in k) / Z."""
    stays = np.log(transitions.diagonal(axis1=1, axis2=2))[links]
    staying = np.add.reduceat(scores + stays - log_scales[:, None], np.flatnonzero(links == RESTART))
    return np.asarray(np.clip(1 - np.exp(staying).sum(axis=1), 0, 1))


def _emissions(scores: Floats) -> tuple[Floats, Floats]:
    """exp(scores) as shares of each step's largest, so that none overflows, and the log of that largest."""
    peaks = scores.max(axis=1)
    return np.exp(scores - peaks[:, None], dtype=float, order="C"), peaks


# The kernels allocate nothing and use only loops, which keeps their compilation short.


@kernel
def _forward(emissions: Floats, transitions: Floats, links: Ints, table: Floats, scales: Floats) -> None:
    """Fill the zeroed `table` with each step's probabilities given the steps so far."""
    steps, states = emissions.shape
    for t in range(steps):
        link, total = links[t], 0.0
        for i in range(states):
            before = table[t - 1, i] if t else 1 / states
            for j in range(states):
                table[t, j] += before * transitions[link, i, j]
        for j in range(states):
            table[t, j] *= emissions[t, j]
            total += table[t, j]
        for j in range(states):
            table[t, j] /= total
        scales[t] = total


@kernel
def _backward(
    emissions: Floats, transitions: Floats, links: Ints, scales: Floats, table: Floats, pairs: Floats, ones: Floats
) -> None:
    """Turn the forward `table` into posteriors, and add to `pairs` the expected transitions over their weights."""
    steps, states = emissions.shape
    beta, ahead = ones[0], ones[1]
    for t in range(steps - 1, 0, -1):
        link = links[t]
        for j in range(states):
            ahead[j] = beta[j] * emissions[t, j] / scales[t]
        for i in range(states):
            before, total = table[t - 1, i], 0.0
            for j in range(states):
                total += transitions[link, i, j] * ahead[j]
                pairs[link, i, j] += before * ahead[j]
            beta[i] = total
            table[t - 1, i] = before * total


@kernel
def _viterbi(table: Floats, log_transitions: Floats, links: Ints, path: Ints) -> None:
    """Add to each score in `table` that of the best path into it, then walk back along those paths."""
    steps, states = table.shape
    for t in range(1, steps):
        for j in range(states):
            best = -1e300
            for i in range(states):
                score = table[t - 1, i] + log_transitions[links[t], i, j]
                best = score if score > best else best
            table[t, j] += best
    for t in range(steps - 1, -1, -1):
        best = -1e300
        for i in range(states):
            score = table[t, i] + (log_transitions[links[t + 1], i, path[t + 1]] if t + 1 < steps else 0.0)
            if score > best:
                best, path[t] = score, i

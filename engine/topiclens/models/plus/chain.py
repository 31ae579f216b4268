"""Forward-backward and Viterbi for a chain whose transitions differ from step to step.

Step `t` is entered through the matrix `transitions[links[t]]`, which need only be positive. A matrix of ones
forgets the past, so many sequences run end to end as one chain, each opening with the link `RESTART`.

`numerics.decoding` is the faster pass for an HMM over words, but has neither links nor the counts that training needs.

Shapes: scores (steps, K), in logs; transitions (kinds of link, K, K), from row to column; links (steps,).
"""

import math
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.models.numerics.kernels import kernel
from topiclens.models.plus.sparse_chain import add_best_paths, as_sparse, forward_backward

RESTART = 0

_LOG_NEGLIGIBLE = -37.0  # a smaller probability is lost when it is taken from 1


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


def marginals(scores: Floats, transitions: Floats, links: Ints, *, count_pairs: bool = True) -> Marginals:
    """Without `count_pairs`, which only training needs, `pairs` stays zero."""
    weights, peaks = emissions(scores)
    links, pairs = links.astype(np.int8, copy=False), np.zeros_like(transitions)
    if not count_pairs and (sparse := as_sparse(transitions)):
        states, _, scales = forward_backward(weights, sparse, links)
        return Marginals(states, pairs, np.log(scales) + peaks)
    states, scales = np.empty(scores.shape), np.empty(len(links))
    _forward(weights, np.ascontiguousarray(transitions.transpose(0, 2, 1)), links, states, scales)
    _backward(weights, transitions, links, scales, states, count_pairs, pairs, np.ones((2, scores.shape[1])))
    return Marginals(states, pairs * transitions, np.log(scales) + peaks)


def best_path(scores: Floats, transitions: Floats, links: Ints) -> Ints:
    """Viterbi: the state of each step on the path of greatest weight."""
    path, incoming = np.empty(len(links), np.int64), np.ascontiguousarray(np.log(transitions).transpose(0, 2, 1))
    table, links = np.array(scores, dtype=float, order="C"), links.astype(np.int8, copy=False)
    if sparse := as_sparse(transitions):
        add_best_paths(table, sparse, incoming, links)
    else:
        _best_paths(table, incoming, links)
    _backtrack(table, incoming, links, path)
    return path


def change_probabilities(scores: Floats, transitions: Floats, links: Ints, log_scales: Floats) -> Floats:
    """For each sequence, 1 − Σ_k weight(the path that stays in k) / Z."""
    stays, staying = np.log(transitions.diagonal(axis1=1, axis2=2)), np.zeros(np.count_nonzero(links == RESTART))
    _stay(scores, stays, links.astype(np.int8, copy=False), log_scales, staying, np.zeros(scores.shape[1]))
    return np.asarray(np.clip(1 - staying, 0, 1))


def emissions(scores: Floats) -> tuple[Floats, Floats]:
    """exp(scores) as shares of each step's largest, so that none overflows, and the log of that largest."""
    lowered, peaks = np.array(scores, order="C"), np.empty(len(scores))
    _lower(lowered, peaks)
    return np.exp(lowered, out=lowered), peaks


def softmax(scores: Floats) -> Floats:
    weights, _ = emissions(scores)
    return np.asarray(weights / np.einsum("sk->s", weights)[:, None])


# The kernels allocate nothing and use only loops, which keeps their compilation short.


@kernel
def _lower(scores: Floats, peaks: Floats) -> None:
    """Take each step's largest score from all of its scores."""
    steps, states = scores.shape
    for t in range(steps):
        peak = scores[t, 0]
        for j in range(states):
            peak = scores[t, j] if scores[t, j] > peak else peak
        for j in range(states):
            scores[t, j] -= peak
        peaks[t] = peak


@kernel
def _forward(emissions: Floats, incoming: Floats, links: Ints, table: Floats, scales: Floats) -> None:
    """Fill `table` with each step's probabilities given the steps so far. `incoming` runs from column to row."""
    steps, states = emissions.shape
    for t in range(steps):
        link, total = links[t], 0.0
        for j in range(states):
            prior = 1.0
            if link != RESTART:
                prior = 0.0
                for i in range(states):
                    prior += table[t - 1, i] * incoming[link, j, i]
            table[t, j] = prior * emissions[t, j]
            total += table[t, j]
        for j in range(states):
            table[t, j] /= total
        scales[t] = total


@kernel
def _backward(
    emissions: Floats, transitions: Floats, links: Ints, scales: Floats, table: Floats, count_pairs: bool,
    pairs: Floats, ones: Floats,
) -> None:  # fmt: skip
    """Turn the forward `table` into posteriors, and add to `pairs` the expected transitions over their weights."""
    steps, states = emissions.shape
    beta, ahead = ones[0], ones[1]
    for t in range(steps - 1, 0, -1):
        link = links[t]
        for j in range(states):
            ahead[j] = beta[j] * emissions[t, j] / scales[t]
        if count_pairs:
            for i in range(states):
                before = table[t - 1, i]
                for j in range(states):
                    pairs[link, i, j] += before * ahead[j]
        for i in range(states):
            total = 1.0
            if link != RESTART:
                total = 0.0
                for j in range(states):
                    total += transitions[link, i, j] * ahead[j]
            beta[i] = total
            table[t - 1, i] *= total


@kernel
def _stay(scores: Floats, log_stays: Floats, links: Ints, log_scales: Floats, staying: Floats, sums: Floats) -> None:
    """Add to `staying` the probability of each path that keeps one state through its sequence."""
    steps, states = scores.shape
    sequence = 0
    for t in range(steps):
        for j in range(states):
            sums[j] += scores[t, j] + log_stays[links[t], j] - log_scales[t]
        if t + 1 == steps or links[t + 1] == RESTART:
            for j in range(states):
                if sums[j] > _LOG_NEGLIGIBLE:
                    staying[sequence] += math.exp(sums[j])
                sums[j] = 0
            sequence += 1


@kernel
def _best_paths(table: Floats, log_incoming: Floats, links: Ints) -> None:
    """Add to each score in `table` that of the best path into it."""
    steps, states = table.shape
    for t in range(1, steps):
        for j in range(states):
            best = -1e300
            for i in range(states):
                score = table[t - 1, i] + log_incoming[links[t], j, i]
                best = score if score > best else best
            table[t, j] += best


@kernel
def _backtrack(table: Floats, log_incoming: Floats, links: Ints, path: Ints) -> None:
    steps, states = table.shape
    for t in range(steps - 1, -1, -1):
        best = -1e300
        for i in range(states):
            score = table[t, i] + (log_incoming[links[t + 1], path[t + 1], i] if t + 1 < steps else 0.0)
            if score > best:
                best, path[t] = score, i

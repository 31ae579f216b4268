"""Weighing clues to a label: a conditional logit (McFadden's choice model).

A clue gives every topic a number. Each clue has one weight, shared by all topics, so a dozen parameters
are learned from the corpus's own labels: enough to suit it, and too few to memorise an error.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from topiclens.arrays import Bools, Floats, Ints
from topiclens.models.numerics.logit import fit_weights

Clue: TypeAlias = Callable[[Ints], Floats]
"""From rows to an array of shape (rows, topics). Computed on demand, as a dozen whole ones are large."""

_CELLS = 400_000  # rows × topics that are enough to fit a dozen weights


def given(values: Floats) -> Clue:
    return lambda rows: values[rows]


def association(cases: Ints, labels: Ints, trusted: Bools, topics: int) -> Clue:
    """log P(topic | case) / P(topic), counted over the trusted rows, each row leaving itself out."""
    counts = np.zeros((int(cases.max()) + 1, topics), np.float32)
    np.add.at(counts, (cases[trusted], labels[trusted]), 1)
    prior = shares(labels[trusted], topics)

    def clue(rows: Ints) -> Floats:
        others = counts[cases[rows]] - one_hot(np.where(trusted[rows], labels[rows], -1), topics)
        return np.asarray(np.log((others / prior + topics) / (others.sum(axis=1, keepdims=True) + topics)))

    return clue


def one_hot(labels: Ints, topics: int) -> Floats:
    """A label outside the topics gives a row of zeros."""
    return np.asarray(labels[:, None] == np.arange(topics), dtype=np.float32)


def shares(labels: Ints, topics: int) -> Floats:
    """Each topic's share of `labels`, smoothed so that none is zero."""
    return ((np.bincount(labels, minlength=topics) + 0.5) / (len(labels) + topics / 2)).astype(np.float32)


def combine(clues: Sequence[Clue], labels: Ints, trusted: Bools, bar: Floats | None = None) -> Floats:
    """Shape (rows, topics): the sum of the clues, weighted to predict the trusted labels best.

    `bar` is added while fitting only: very negative for a topic that a row could not have had.
    """
    everything = np.arange(len(labels))
    topics = clues[0](everything[:1]).shape[1]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(trusted))[: max(_CELLS // topics, 2000)]
    table = np.stack([clue(rows) for clue in clues], axis=-1, dtype=np.float64)
    weights = fit_weights(table, labels[rows], np.zeros(table.shape[:2]) if bar is None else bar[rows])
    total = np.zeros((len(labels), topics), np.float32)
    for weight, clue in zip(weights.tolist(), clues, strict=True):
        total += weight * clue(everything)
    return total

"""Stacking: a conditional logit on features that each give every topic a number.

A feature has one weight, shared by all topics, so a dozen parameters are learned from the corpus's own labels: enough
to suit it, and too few to memorise an error.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from topiclens.arrays import Bools, Floats, Ints
from topiclens.models.numerics.logit import fit_conditional_logit

Feature: TypeAlias = Callable[[Ints], Floats]
"""From rows to an array of shape (rows, topics). Computed on demand, as a dozen whole ones are large."""

_CELLS = 400_000  # rows × topics that are enough to fit a dozen weights


def precomputed(values: Floats) -> Feature:
    return lambda rows: values[rows]


def association(cases: Ints, labels: Ints, trusted: Bools, topics: int) -> Feature:
    """log P(topic | case) / P(topic), counted over the trusted rows, each row leaving itself out."""
    counts = np.zeros((int(cases.max()) + 1, topics), np.float32)
    np.add.at(counts, (cases[trusted], labels[trusted]), 1)
    prior = shares(labels[trusted], topics)

    def feature(rows: Ints) -> Floats:
        others = counts[cases[rows]] - one_hot(np.where(trusted[rows], labels[rows], -1), topics)
        return np.asarray(np.log((others / prior + topics) / (others.sum(axis=1, keepdims=True) + topics)))

    return feature


def one_hot(labels: Ints, topics: int) -> Floats:
    """A label outside the topics gives a row of zeros."""
    return np.asarray(labels[:, None] == np.arange(topics), dtype=np.float32)


def shares(labels: Ints, topics: int) -> Floats:
    """Each topic's share of `labels`, smoothed so that none is zero."""
    return ((np.bincount(labels, minlength=topics) + 0.5) / (len(labels) + topics / 2)).astype(np.float32)


def stack(features: Sequence[Feature], labels: Ints, trusted: Bools, offset: Floats | None = None) -> Floats:
    """Shape (rows, topics): the sum of the features, weighted to predict the trusted labels best.

    `offset` is added while fitting only: very negative for a topic that a row could not have had.
    """
    everything = np.arange(len(labels))
    topics = features[0](everything[:1]).shape[1]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(trusted))[: max(_CELLS // topics, 2000)]
    table = np.stack([feature(rows) for feature in features], axis=-1, dtype=np.float64)
    weights = fit_conditional_logit(table, labels[rows], np.zeros(table.shape[:2]) if offset is None else offset[rows])
    total = np.zeros((len(labels), topics), np.float32)
    for weight, feature in zip(weights.tolist(), features, strict=True):
        total += weight * feature(everything)
    return total

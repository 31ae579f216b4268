"""Fit a linear-chain CRF over sentences, or a MaxEnt, by Adagrad on the softmax-margin loss."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints, members
from topiclens.corpus import UNLABELLED
from topiclens.models.numerics.kernels import kernel
from topiclens.models.numerics.products import padded, product, transposed_product, vectors
from topiclens.models.numerics.simd import every_lane, load, store
from topiclens.models.plus.chain import RESTART, marginals, softmax, with_restart

FOLLOWS = 1
"""The link of a sentence that follows another."""

_IMPOSSIBLE = -60.0
_MAXENT_MARGIN = 1.5
_PENALTY = 0.2
_WEIGHT_RATE, _TRANSITION_RATE = 0.6, 0.6
_EPOCHS, _FEWEST_STEPS = 6, 30
_USUAL_BATCHES, _SMALLEST_BATCH = 24, 100
_LARGEST_BATCH = 10_000  # sentences; the scores of more would not stay in the processor's cache
_LONGEST_PIECE = 512  # sentences; a corpus of a few huge documents must still fill several batches


class Examples(NamedTuple):
    """Sentences, in order. One without a class is unknown: it may be of any, and the chain runs through it."""

    bags: Sequence[sparse.csr_matrix]
    """Side by side, of shape (sentences, items). An item is a word, or a place in the document."""
    item_features: sparse.csr_matrix
    """Shape (items, features). A sentence's features are the product of the two, which is too large to make."""
    classes: Ints
    links: Ints
    rows: Ints
    """The row of the bags that each example is."""


class Batch(NamedTuple):
    """Some of the examples, with only the items and the features that they hold."""

    bags: sparse.csc_matrix
    feature_items: sparse.csc_matrix
    """Shape (features, items)."""
    held: Ints
    """The number of each of its features among all features."""
    classes: Ints
    links: Ints


class Crf(NamedTuple):
    weights: Floats
    """Shape (features, classes)."""
    log_transitions: Floats
    """Shape (classes, classes)."""


def crf_margin(change_rate: float) -> float:
    """By how much each gold label must win. Along a section the margins add up, so long sections get a small one."""
    return min(1 + 10 * change_rate, 4)


def gradient(crf: Crf, batch: Batch, margin: float) -> Crf:
    """Of log Σ_y exp(score(y) + margin · errors(y)) − score(gold): expected counts less observed ones.

    That of the weights is `padded`, and has a row for each feature that the batch holds.
    """
    bags, feature_items, held, classes, links = batch
    is_known = classes != UNLABELLED
    gold = np.flatnonzero(is_known), classes[is_known]
    item_weights = transposed_product(feature_items, crf.weights.take(held, axis=0))
    scores = product(bags, item_weights)[:, : len(crf.log_transitions)]
    scores[gold] -= margin
    transitions = with_restart(np.exp(crf.log_transitions))
    if (links == RESTART).all():  # a MaxEnt has no chain to run
        states, pairs = softmax(scores), np.zeros_like(crf.log_transitions)
    else:
        states, counts, _ = marginals(scores, transitions, links)
        pairs = counts[FOLLOWS]
    if is_known.all():
        follows = np.flatnonzero(links == FOLLOWS)
        np.subtract.at(pairs, (classes[follows - 1], classes[follows]), 1.0)
        states[gold] -= 1
    else:  # what is observed is itself an expectation, over the paths that agree with the labels
        scores[is_known] = _IMPOSSIBLE
        scores[gold] = 0
        observed = marginals(scores, transitions, links)
        states, pairs = states - observed.states, pairs - observed.pairs[FOLLOWS]
    return Crf(product(feature_items, transposed_product(bags, states)), pairs)


def train(examples: Examples, counted: Floats, margin: float) -> Crf:
    """The weights are drawn towards 0, and the log transitions towards the `counted` ones, where they start.

    The result is the mean over the second half of the steps, which evens out the noise of single batches.
    """
    rng = np.random.default_rng(0)
    batches = make_batches(examples, rng)
    epochs = max(_EPOCHS, -(-_FEWEST_STEPS // len(batches)))
    schedule = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    weights, transitions = padded(np.zeros((examples.item_features.shape[1], len(counted)))), counted.copy()
    weight_history, transition_history = np.full(len(weights), 0.01, np.float32), np.ones_like(counted)
    weight_sum, transition_sum = np.zeros_like(weights), np.zeros_like(counted)
    averaged = range(len(schedule) - 1, len(schedule) // 2, -2)
    for step, batch in enumerate(schedule):
        of_weights, of_transitions = gradient(Crf(weights, transitions), batches[batch], margin)
        _adagrad_step(weights, weight_history, batches[batch].held, of_weights, len(counted))
        _scale_rows(vectors(weights), 1 / (1 + _WEIGHT_RATE / np.sqrt(weight_history) * (_PENALTY / len(batches))))
        of_transitions += (transitions - counted) / len(batches)
        transition_history += of_transitions**2
        transitions -= _TRANSITION_RATE * of_transitions / np.sqrt(transition_history)
        if step in averaged:
            weight_sum += weights
            transition_sum += transitions
    return Crf(weight_sum[:, : len(counted)] / len(averaged), transition_sum / len(averaged))


def train_maxent(examples: Examples, n_classes: int) -> Floats:
    """The weights of a MaxEnt, which is the CRF in which no sentence follows another."""
    known = examples.classes != UNLABELLED
    links = np.full_like(examples.links[known], RESTART)
    alone = examples._replace(classes=examples.classes[known], links=links, rows=examples.rows[known])
    return train(alone, np.zeros((n_classes, n_classes)), _MAXENT_MARGIN).weights


@kernel
def _adagrad_step(weights: Floats, history: Floats, held: Ints, gradients: Floats, classes: int) -> None:
    """Adagrad's step. One rate serves all of a feature's classes, so one it never meets is not pushed as hard."""
    for row in range(len(held)):
        feature, squares = held[row], np.float32(0)
        for k in range(gradients.shape[1]):
            squares += gradients[row, k] * gradients[row, k]
        history[feature] += squares / classes
        rate = np.float32(_WEIGHT_RATE / math.sqrt(history[feature]))
        for k in range(gradients.shape[1]):
            weights[feature, k] -= rate * gradients[row, k]


@kernel
def _scale_rows(weights: Floats, factors: Floats) -> None:
    for row in range(len(weights)):
        for part in range(weights.shape[1]):
            store(weights, (row, part), load(weights, (row, part)) * every_lane(factors[row]))


def make_batches(examples: Examples, rng: np.random.Generator) -> list[Batch]:
    """Deal the unbroken runs of sentences out at random."""
    size = len(examples.classes)
    opens = np.where(examples.links == RESTART, np.arange(size), 0)
    into_run = np.arange(size) - np.maximum.accumulate(opens)
    links = np.where(into_run % _LONGEST_PIECE == 0, RESTART, examples.links)
    starts = np.append(np.flatnonzero(links == RESTART), size)
    pieces = rng.permutation(len(starts) - 1)
    wanted = max(_USUAL_BATCHES, size // _LARGEST_BATCH)
    count = max(1, min(wanted, len(pieces), size // _SMALLEST_BATCH))
    dealt = (members(starts, pieces[turn::count]) for turn in range(count))
    return [_batch(examples, rows, links[rows]) for rows in dealt]


def _batch(examples: Examples, rows: Ints, links: Ints) -> Batch:
    bags = sparse.hstack([part[examples.rows[rows]] for part in examples.bags], "csr", np.float32).tocsc()
    items = np.flatnonzero(np.diff(bags.indptr))
    item_features = examples.item_features[items].astype(np.float32)
    held = np.flatnonzero(item_features.getnnz(axis=0))
    return Batch(bags[:, items], item_features[:, held].T, held, examples.classes[rows], links)

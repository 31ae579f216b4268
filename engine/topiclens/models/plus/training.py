"""Fit a linear-chain CRF over sentences, or a MaxEnt, by Adagrad on the softmax-margin loss."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints, members
from topiclens.corpus import UNLABELLED
from topiclens.models.numerics.kernels import kernel
from topiclens.models.numerics.products import Columns, aligned_zeros, product, transposed_product, vectors
from topiclens.models.numerics.simd import LANES, every_lane, load, store
from topiclens.models.plus.chain import RESTART, emissions, marginals, softmax, with_restart
from topiclens.models.plus.sparse_chain import MANY_STATES, SparseTransitions, forward_backward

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
    factors: Floats | None = None
    """What each row of the first bags is multiplied by. Those can then be bytes, which take a quarter of the room."""


class Batch(NamedTuple):
    """Some of the examples, with only the items and the features that they hold."""

    bags: Columns
    feature_items: Columns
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


class SeenPairs(NamedTuple):
    """Among many classes, only the transitions that the labels show are learned. The others stay as counted."""

    cells: Ints
    """Ascending places in the flat matrix."""
    usual: Floats
    """For each class, the weight of a transition that is not among them."""

    @classmethod
    def of(cls, counted: Floats) -> "SeenPairs":
        lowest = counted.min(axis=1)
        return cls(np.flatnonzero((counted > lowest[:, None]) | np.eye(len(counted), dtype=bool)), np.exp(lowest))

    def transitions(self, log_weights: Floats) -> SparseTransitions:
        rows, columns = (one.astype(np.uint32) for one in np.divmod(self.cells, len(self.usual)))
        usual = np.array([np.ones_like(self.usual), self.usual])
        return SparseTransitions(usual, np.array([0, 0, len(rows)]), rows, columns, np.exp(log_weights))

    def counts(self, cells: Ints) -> Ints:
        places = np.searchsorted(self.cells, cells)  # the last cell is on the diagonal, so none lies beyond it
        return np.bincount(places[self.cells[places] == cells], minlength=len(self.cells))


def crf_margin(change_rate: float) -> float:
    """By how much each gold label must win. Along a section the margins add up, so long sections get a small one."""
    return min(1 + 10 * change_rate, 4)


def gradient(crf: Crf, batch: Batch, margin: float, seen: SeenPairs | None = None) -> Crf:
    """Of log Σ_y exp(score(y) + margin · errors(y)) − score(gold): expected counts less observed ones.

    That of the weights is `padded`, and has a row for each feature that the batch holds.
    With `seen`, the transitions and their gradient are flat, and only of those pairs.
    """
    bags, feature_items, held, classes, links = batch
    is_known, n_classes = classes != UNLABELLED, len(seen.usual if seen else crf.log_transitions)
    gold = np.flatnonzero(is_known), classes[is_known]
    item_weights = transposed_product(feature_items, crf.weights.take(held, axis=0))
    scores = product(bags, item_weights)[:, :n_classes]
    scores[gold] -= margin
    states, pairs = _expected(scores, crf.log_transitions, links, seen)
    if is_known.all():
        follows = np.flatnonzero(links == FOLLOWS)
        cells = classes[follows - 1].astype(np.int64) * n_classes + classes[follows]
        pairs -= seen.counts(cells) if seen else np.bincount(cells, minlength=pairs.size).reshape(pairs.shape)
        states[gold] -= 1
    else:  # what is observed is itself an expectation, over the paths that agree with the labels
        scores[is_known] = _IMPOSSIBLE
        scores[gold] = 0
        observed_states, observed_pairs = _expected(scores, crf.log_transitions, links, seen)
        states, pairs = states - observed_states, pairs - observed_pairs
    return Crf(product(feature_items, transposed_product(bags, states)), pairs)


def _expected(scores: Floats, log_transitions: Floats, links: Ints, seen: SeenPairs | None) -> tuple[Floats, Floats]:
    """Each sentence's probability of each class, and how often each transition is taken."""
    if (links == RESTART).all():  # a MaxEnt has no chain to run
        return softmax(scores), np.zeros_like(log_transitions)
    if seen:
        return forward_backward(emissions(scores)[0], seen.transitions(log_transitions), links.astype(np.int8))[:2]
    states, pairs, _ = marginals(scores, with_restart(np.exp(log_transitions)), links)
    return states, pairs[FOLLOWS]


def train(examples: Examples, counted: Floats, margin: float) -> Crf:
    """The weights are drawn towards 0, and the log transitions towards the `counted` ones, where they start.

    The result is the mean over the second half of the steps, which evens out the noise of single batches.
    A step touches only the features of its batch. The others are shrunk, and added to the mean, when next they come.
    """
    rng, n_classes, n_features = np.random.default_rng(0), len(counted), examples.item_features.shape[1]
    batches = make_batches(examples, rng)
    epochs = max(_EPOCHS, -(-_FEWEST_STEPS // len(batches)))
    schedule = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    seen = SeenPairs.of(counted) if n_classes > MANY_STATES else None
    learned = np.unravel_index(seen.cells, counted.shape) if seen else ...
    prior, transitions = counted[learned], counted[learned].copy()
    weights, weight_sum = (aligned_zeros(n_features, n_classes + -n_classes % LANES) for _ in range(2))
    weight_history, transition_history = np.full(n_features, 0.01, np.float32), np.ones_like(prior)
    shrunk, owed, transition_sum = np.ones(n_features, np.float32), np.zeros(n_features, np.float32), 0 * prior
    averaged = range(len(schedule) - 1, len(schedule) // 2, -2)
    for step, batch in enumerate(batches[number] for number in schedule):
        _catch_up(vectors(weights), vectors(weight_sum), shrunk, owed, batch.held)
        of_weights, of_transitions = gradient(Crf(weights, transitions), batch, margin, seen)
        _adagrad_step(vectors(weights), weight_history, batch.held, vectors(of_weights), n_classes)
        shrunk /= 1 + _WEIGHT_RATE / np.sqrt(weight_history) * (_PENALTY / len(batches))
        of_transitions += (transitions - prior) / len(batches)
        transition_history += of_transitions**2
        transitions -= _TRANSITION_RATE * of_transitions / np.sqrt(transition_history)
        if step in averaged:
            owed += shrunk / len(averaged)
            transition_sum += transitions
    _catch_up(vectors(weights), vectors(weight_sum), shrunk, owed, np.arange(n_features))
    del weights
    log_transitions = counted.copy()
    log_transitions[learned] = transition_sum / len(averaged)
    return Crf(np.ascontiguousarray(weight_sum[:, :n_classes]), log_transitions)


def train_maxent(examples: Examples, n_classes: int) -> Floats:
    """The weights of a MaxEnt, which is the CRF in which no sentence follows another."""
    known = examples.classes != UNLABELLED
    links = np.full_like(examples.links[known], RESTART)
    alone = examples._replace(classes=examples.classes[known], links=links, rows=examples.rows[known])
    return train(alone, np.zeros((n_classes, n_classes)), _MAXENT_MARGIN).weights


@kernel
def _adagrad_step(weights: Floats, history: Floats, held: Ints, gradients: Floats, classes: int) -> None:
    """Adagrad's step. One rate serves all of a feature's classes, so one it never meets is not pushed as hard."""
    lanes = np.empty((1, LANES), np.float32)
    for row in range(len(held)):
        feature, squares = held[row], every_lane(0)
        for part in range(gradients.shape[1]):
            squares = squares + load(gradients, (row, part)) * load(gradients, (row, part))
        store(lanes, (0,), squares)
        total = np.float32(0)
        for lane in range(LANES):
            total += lanes[0, lane]
        history[feature] += total / classes
        rate = every_lane(_WEIGHT_RATE / math.sqrt(history[feature]))
        for part in range(gradients.shape[1]):
            store(weights, (feature, part), load(weights, (feature, part)) - rate * load(gradients, (row, part)))


@kernel
def _catch_up(weights: Floats, means: Floats, shrunk: Floats, owed: Floats, features: Ints) -> None:
    """Since it last came, a feature's weights have `shrunk` by a factor, and another is `owed` to their mean."""
    for feature in features:
        for part in range(weights.shape[1]):
            stale = load(weights, (feature, part))
            store(weights, (feature, part), stale * every_lane(shrunk[feature]))
            if owed[feature]:
                store(means, (feature, part), load(means, (feature, part)) + stale * every_lane(owed[feature]))
        shrunk[feature], owed[feature] = 1, 0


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
    first, *others = (part[examples.rows[rows]] for part in examples.bags)
    if examples.factors is not None:
        first.data = first.data * np.repeat(examples.factors[examples.rows[rows]], np.diff(first.indptr))
    bags = sparse.hstack([first, *others], "csr", np.float32).tocsc()
    items = np.flatnonzero(np.diff(bags.indptr))
    item_features = examples.item_features[items].astype(np.float32)
    held = np.flatnonzero(item_features.getnnz(axis=0))
    bags = sparse.csc_matrix((bags.data, bags.indices, np.r_[bags.indptr[items], bags.nnz]), (len(rows), len(items)))
    return Batch(Columns.of(bags), Columns.of(item_features[:, held].T), held, examples.classes[rows], links)

"""Fit a linear-chain CRF over sentences, or a MaxEnt, by Adagrad on the softmax-margin loss."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topiclens.arrays import Floats, Ints, members
from topiclens.models.plus.chain import RESTART, marginals, with_restart

FOLLOWS = 1
"""The link of a sentence that follows another."""

_MAXENT_MARGIN = 1.5
_PENALTY = 0.2
_WEIGHT_RATE, _TRANSITION_RATE = 0.6, 0.6
_EPOCHS, _FEWEST_STEPS = 6, 30
_MOST_BATCHES, _SMALLEST_BATCH = 24, 100
_LONGEST_PIECE = 512  # sentences; a corpus of a few huge documents must still fill several batches


class Examples(NamedTuple):
    """Labelled sentences, in order."""

    features: sparse.csr_matrix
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


def gradient(crf: Crf, examples: Examples, margin: float) -> Crf:
    """Of log Σ_y exp(score(y) + margin · errors(y)) − score(gold): expected counts less observed ones."""
    features, classes, links = examples
    gold = np.arange(len(classes)), classes
    scores = features @ crf.weights
    scores[gold] -= margin
    if (links == RESTART).all():  # a MaxEnt has no chain to run
        states, pairs = softmax(scores, axis=1), np.zeros_like(crf.log_transitions)
    else:
        found = marginals(scores, with_restart(np.exp(crf.log_transitions)), links)
        follows = np.flatnonzero(links == FOLLOWS)
        states, pairs = found.states.astype(scores.dtype), found.pairs[FOLLOWS]
        np.subtract.at(pairs, (classes[follows - 1], classes[follows]), 1.0)
    states[gold] -= 1
    return Crf(features.T @ states, pairs)


def train(examples: Examples, counted: Floats, margin: float) -> Crf:
    """The weights are drawn towards 0, and the log transitions towards the `counted` ones, where they start.

    The result is the mean over the second half of the steps, which evens out the noise of single batches.
    """
    rng = np.random.default_rng(0)
    batches = _batches(examples, rng)
    epochs = max(_EPOCHS, -(-_FEWEST_STEPS // len(batches)))
    schedule = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    weights, transitions = np.zeros((examples.features.shape[1], len(counted)), np.float32), counted.copy()
    weight_history, transition_history = np.full((len(weights), 1), 0.01, np.float32), np.ones_like(counted)
    weight_sum, transition_sum = np.zeros_like(weights), np.zeros_like(counted)
    averaged = range(len(schedule) - 1, len(schedule) // 2, -2)
    for step, batch in enumerate(schedule):
        of_weights, of_transitions = gradient(Crf(weights, transitions), batches[batch], margin)
        # One rate for all of a feature's classes, so that a class it never meets is not pushed as hard as its own.
        weight_history += np.einsum("fk,fk->f", of_weights, of_weights)[:, None] / len(counted)
        rates = _WEIGHT_RATE / np.sqrt(weight_history)
        weights -= rates * of_weights
        weights /= 1 + rates * (_PENALTY / len(batches))
        of_transitions += (transitions - counted) / len(batches)
        transition_history += of_transitions**2
        transitions -= _TRANSITION_RATE * of_transitions / np.sqrt(transition_history)
        if step in averaged:
            weight_sum += weights
            transition_sum += transitions
    return Crf(weight_sum / len(averaged), transition_sum / len(averaged))


def train_maxent(examples: Examples, n_classes: int) -> Floats:
    """The weights of a MaxEnt, which is the CRF in which no sentence follows another."""
    alone = examples._replace(links=np.full_like(examples.links, RESTART))
    return train(alone, np.zeros((n_classes, n_classes)), _MAXENT_MARGIN).weights


def _batches(examples: Examples, rng: np.random.Generator) -> list[Examples]:
    """Deal the unbroken runs of sentences out at random."""
    size = len(examples.classes)
    opens = np.where(examples.links == RESTART, np.arange(size), 0)
    into_run = np.arange(size) - np.maximum.accumulate(opens)
    links = np.where(into_run % _LONGEST_PIECE == 0, RESTART, examples.links)
    starts = np.append(np.flatnonzero(links == RESTART), size)
    pieces = rng.permutation(len(starts) - 1)
    count = max(1, min(_MOST_BATCHES, len(pieces), size // _SMALLEST_BATCH))
    dealt = (members(starts, pieces[turn::count]) for turn in range(count))
    return [Examples(examples.features[rows], examples.classes[rows], links[rows]) for rows in dealt]

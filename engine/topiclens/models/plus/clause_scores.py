"""The score of each class for each clause, given what the chain over sentences found.

The terms for words and for neighbours sum to zero over a sentence. So they say only *where* a topic lies: among
the paths that keep one topic throughout, the sentence's own probabilities decide.
"""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints, members, offsets, owners
from topiclens.models.numerics.kernels import kernel
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus.clauses import Clauses

_SENTENCE, _NEIGHBOURS = 2.0, 0.7
_LEAST_PROBABILITY = 1e-4  # however sure the sentence's topic is, a clear clause can still leave it


class Neighbours(NamedTuple):
    """Log probabilities of shape (sentences, classes), given only the sentence before and only the one after."""

    before: Floats
    after: Floats


def word_shares(clauses: Clauses) -> Floats:
    """Each clause's share of the words of its sentence."""
    sentence_lengths = np.diff(clauses.starts[clauses.sentence_starts])
    return np.asarray(np.diff(clauses.starts) / sentence_lengths[owners(clauses.sentence_starts)], np.float32)


def neighbour_scores(probabilities: Floats, document_starts: Ints, transition_counts: Floats) -> Neighbours:
    """A first clause tends to carry on from the sentence before, and a last clause to lead into the next."""
    before = _log(np.roll(probabilities, 1, axis=0) @ smooth(transition_counts, 0))
    after = _log(np.roll(probabilities, -1, axis=0) @ smooth(transition_counts.T, 0))
    before[document_starts[:-1]] = after[document_starts[1:] - 1] = 0
    return Neighbours(before, after)


def clause_scores(word_scores: Floats, neighbours: Neighbours, probabilities: Floats, clauses: Clauses) -> Floats:
    """e[c] + share[c] · (log P(sentence) − Σ e), where e is a clause's own score and the sum is its sentence's."""
    remainder, scores = _SENTENCE * _log(probabilities + _LEAST_PROBABILITY), word_scores.copy()
    _add_context(scores, *neighbours, remainder, word_shares(clauses), clauses.sentence_starts)
    return scores


def _log(probabilities: Floats) -> Floats:
    return np.asarray(np.log(probabilities.astype(np.float32)))  # several times quicker than in float64


@kernel
def _add_context(
    scores: Floats, before: Floats, after: Floats, remainder: Floats, shares: Floats, starts: Ints
) -> None:
    """Add the neighbours' scores to `scores`, then share out what that leaves of each sentence's `remainder`."""
    sentences, classes = remainder.shape
    for sentence in range(sentences):
        first, stop = starts[sentence], starts[sentence + 1]
        for k in range(classes):
            scores[first, k] += _NEIGHBOURS * before[sentence, k]
            scores[stop - 1, k] += _NEIGHBOURS * after[sentence, k]
        for clause in range(first, stop):
            for k in range(classes):
                remainder[sentence, k] -= scores[clause, k]
        for clause in range(first, stop):
            for k in range(classes):
                scores[clause, k] += shares[clause] * remainder[sentence, k]


def best_cuts(scores: Floats, bonuses: Floats, clauses: Clauses, sentences: Ints, topics: Ints) -> Ints:
    """The classes of the clauses of `sentences`, each cut once, with its topic on one side.

    `bonuses` has a score for cutting before each clause. Every one of `sentences` has two clauses or more.
    """
    own, counts = members(clauses.sentence_starts, sentences), np.diff(clauses.sentence_starts)[sentences]
    starts = offsets(counts)
    sentence_of, rows = owners(starts), np.arange(len(own))
    sums = np.vstack([np.zeros(scores.shape[1]), np.cumsum(scores[own], axis=0, dtype=float)])
    sides = np.array([sums[:-1] - sums[starts[:-1]][sentence_of], sums[starts[1:]][sentence_of] - sums[:-1]])
    kept = sides[:, rows, topics[sentence_of]]
    sides[:, rows, topics[sentence_of]] = -np.inf
    totals = kept + sides[::-1].max(axis=2) + bonuses[own]  # shape (the side that keeps the topic, clauses)
    totals[:, starts[:-1]] = -np.inf
    cuts = np.lexsort((-totals.max(axis=0), sentence_of))[starts[:-1]]
    keeper = totals[:, cuts].argmax(axis=0)
    others = sides[1 - keeper, cuts].argmax(axis=1)
    return np.where((rows >= cuts[sentence_of]) == keeper[sentence_of], topics[sentence_of], others[sentence_of])

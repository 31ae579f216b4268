"""Which sentence to label next: first some of every topic, then rare topics and what stands for many unsure ones."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from topiclens.analysis.active_learning.guess import Guess
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus.annotation import Annotations

RANDOM_EVERY = 4
"""One item in so many is drawn at random, and not chosen."""

_POOL = 1200  # sentences that are compared with each other
_MOST_COMPARED = 2000  # labelled ones
_LIKELIEST = 5  # of each topic, which join the pool
_FIRST_EXAMPLES, _TRIES_A_TOPIC = 2, 3
_SEEK_EVERY, _RAREST = 3, 3  # it is not always the rarest, which the text may not have at all


class Choice(NamedTuple):
    sentence: int
    sought: int | None
    """The topic that it may be an example of, if that is why it was chosen."""


def choose(guess: Guess, gold: Annotations, is_free: Bools, waiting: Ints) -> Iterator[Choice]:
    """Sentences that are free, best first. The caller marks each one that it takes, from here or elsewhere, as not.

    `gold` may be newer than the guess. The `waiting` sentences have been chosen already, and count as labelled.
    """
    known, topics = np.flatnonzero(gold.is_labelled), guess.model.classes_
    counts = np.bincount(np.r_[gold.topics, guess.topics[waiting]], minlength=len(guess.corpus.topics))[topics]
    taken, random = np.r_[known, waiting], np.random.default_rng(len(known))
    while is_free.any():
        free = np.flatnonzero(is_free)
        likeliest = np.argpartition(-guess.probabilities[free][:, topics], min(_LIKELIEST, len(free) - 1), axis=0)
        pool = np.union1d(random.permutation(free)[:_POOL], free[likeliest[:_LIKELIEST].ravel()[:_POOL]])
        similarities = _similarities(guess, pool, random.permutation(taken)[:_MOST_COMPARED])
        covered, similarities = similarities[:, len(pool) :].max(axis=1, initial=0), similarities[:, : len(pool)]
        probabilities = guess.probabilities[pool][:, topics]
        uncertainty = 1 - np.diff(np.sort(probabilities, axis=1)[:, -2:], axis=1)[:, 0]
        if guess.sets is not None:  # two likely topics are then no doubt: the sentence may have both
            uncertainty = 1 - guess.probability[pool]
        for turn in count(len(taken)):
            if not (is_left := is_free[pool]).any():
                break
            is_early = turn < _TRIES_A_TOPIC * len(topics) and counts.min() < _FIRST_EXAMPLES
            lacking = (
                counts.argmin() if is_early else random.choice(np.argsort(counts)[: min(_RAREST, len(topics) // 2)])
            )
            if seeks := is_early or turn % _SEEK_EVERY == 0:
                utility = probabilities[:, lacking] * (1 - covered)
            else:  # the uncertainty that it would clear up, in itself and in the sentences nearest to it
                utility = uncertainty * (np.maximum(similarities - covered, 0) @ (uncertainty * is_left))
            best = int(np.where(is_left, utility, -1).argmax())
            counts[lacking if seeks else probabilities[best].argmax()] += 1
            covered, taken = np.maximum(covered, similarities[best]), np.r_[taken, pool[best]]
            yield Choice(int(pool[best]), int(topics[lacking]) if seeks else None)


def _similarities(guess: Guess, pool: Ints, others: Ints) -> Floats:
    """Cosines of shape (pool, pool + others): of the encoder's centred vectors, or else of the words' idf."""
    from scipy import sparse

    from topiclens.models.features import count_matrix, inverse_frequency, weigh
    from topiclens.models.plus.base_models import vectors_of

    sentences = np.r_[pool, others]
    if guess.settings.encoder:
        vectors = vectors_of(guess.settings.encoder, [guess.corpus.texts[at] for at in sentences]).astype(np.float32)
        vectors -= vectors.mean(axis=0)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
        return np.asarray(vectors[: len(pool)] @ vectors.T)
    tokens = guess.corpus.tokens.select(sentences)
    bags = sparse.csr_matrix(count_matrix(tokens.ids, tokens.starts, len(tokens.vocabulary)).sign())
    bags = weigh(bags, "tfidf", inverse_frequency(bags))
    return np.asarray((bags[: len(pool)] @ bags.T).toarray())

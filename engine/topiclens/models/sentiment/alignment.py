"""Which words and which clause of a sentence speak of each of its topics. It needs topics, and no sentiments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from topiclens.arrays import Floats, Ints, members, offsets, owners
from topiclens.corpus.tokens import Tokens
from topiclens.encoder import open_encoder
from topiclens.models.plus.pseudo_examples import name_as_words
from topiclens.models.sentiment.passage import BUCKETS, Passage, hashed

_ROUNDS = 5
_BACKGROUND = 12.0  # how many topics' worth of a sentence's words belong to none
_DISCOUNT = 1.0  # occurrences, so that a word which is seen once says nothing
_SMOOTHING = 50.0  # words
_NAME_COUNT = 5.0
_WORDS, _VECTORS, _RIVALS = 4.0, 12.0, 0.5
_NAME_SENTENCES = 5.0


class Alignment(NamedTuple):
    """Topics are numbered as `names` were."""

    cells: Ints
    """In order, `topic * BUCKETS + word`."""
    lifts: Floats
    """For each cell, how many times likelier the word is from the topic than in general."""
    directions: Floats
    """Shape (topics, dimensions): from the average sentence towards those of the topic."""

    @classmethod
    def learn(cls, passage: Passage, names: Sequence[str]) -> "Alignment":
        """By expectation maximisation, as IBM's Model 1: each word comes from one of its sentence's topics, or none."""
        words, mentions = _mentions_words(passage)
        spelt = spelt_out(names)
        named = Tokens.of(spelt)
        name_cells = owners(named.starts).astype(np.int64) * BUCKETS + hashed(named)
        seen = passage.topics[mentions].astype(np.int64) * BUCKETS + passage.words[words]
        cells, places = np.unique(np.r_[seen, name_cells], return_inverse=True)
        given = _NAME_COUNT * np.bincount(places[len(seen) :], minlength=len(cells))
        places, topics = places[: len(seen)], cells // BUCKETS
        usual = (np.bincount(passage.words, minlength=BUCKETS)[cells % BUCKETS] + 2) / (len(passage.words) + 1000)
        trust = 1 - _DISCOUNT / np.maximum(np.bincount(places, minlength=len(cells)), 1)
        lifts: Floats = np.ones(len(cells))
        for _ in range(_ROUNDS):
            counts = np.bincount(places, _shares(lifts[places], words), len(cells))
            kept = counts * trust + given
            lifts = kept / (np.bincount(topics, counts + given)[topics] + _SMOOTHING) / usual
        return cls(cells[lifts > 0], lifts[lifts > 0].astype(np.float32), _directions(passage, spelt))

    def followed_by(self, other: "Alignment") -> "Alignment":
        """With the other's topics numbered after these."""
        cells = np.r_[self.cells, other.cells + len(self.directions) * BUCKETS]
        return Alignment(cells, np.r_[self.lifts, other.lifts], np.vstack([self.directions, other.directions]))

    def word_shares(self, passage: Passage, topics: Ints) -> tuple[Ints, Ints, Floats]:
        """Each word of each mention's sentence, that mention, and the probability that the word is of its topic."""
        words, mentions = _mentions_words(passage)
        wanted = topics[mentions].astype(np.int64) * BUCKETS + passage.words[words]
        places = np.searchsorted(self.cells, wanted)
        lifts = np.append(self.lifts, 0)[places] * (np.append(self.cells, -1)[places] == wanted)
        return words, mentions, _shares(lifts, words) * ~passage.tokens.is_punctuation[words]

    def attention(self, passage: Passage, topics: Ints, shares: Floats) -> Floats:
        """For each option of each mention, the probability that it is the clause that speaks of the topic."""
        options, firsts, mention_of = passage.options, passage.option_starts[:-1], passage.mention_of
        first_words = offsets(np.diff(passage.clauses.starts)[options])[:-1]
        scores = _WORDS * np.sqrt(np.add.reduceat(shares**3, first_words))
        if self.directions.size:
            pairs = passage.clause_vectors[options], self.directions[topics[mention_of]]
            scores += _VECTORS * np.einsum("ij,ij->i", *pairs)

        def softmax(scores: Floats) -> Floats:
            odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[mention_of])
            return np.asarray(odds / np.add.reduceat(odds, firsts)[mention_of])

        alone = softmax(scores)
        return softmax(scores - _RIVALS * np.minimum(np.bincount(options, alone)[options] - alone, 1))


def spelt_out(names: Sequence[str]) -> list[str]:
    return [name_as_words(name).replace("#", " ").lower() for name in names]


def _mentions_words(passage: Passage) -> tuple[Ints, Ints]:
    starts = passage.tokens.starts
    return members(starts, passage.sentences), owners(offsets(np.diff(starts)[passage.sentences]))


def _shares(lifts: Floats, words: Ints) -> Floats:
    return np.asarray(lifts / (np.bincount(words, lifts)[words] + _BACKGROUND))


def _directions(passage: Passage, names: list[str]) -> Floats:
    """By ridge regression of the vectors on the topics, which parts topics that often come together."""
    if passage.encoder is None:
        return np.zeros((len(names), 0), np.float32)
    vectors, ones = passage.sentence_vectors, np.ones(len(passage.topics))
    has = sparse.csc_matrix((ones, (passage.sentences, passage.topics)), (len(vectors), len(names)))
    named = open_encoder(passage.encoder).vectors(names).astype(np.float32)
    sums = has.T @ (vectors - vectors.mean(axis=0)) + _NAME_SENTENCES * (named - named.mean(axis=0))
    found = splu((has.T @ has + _NAME_SENTENCES * sparse.identity(len(names))).tocsc()).solve(sums)
    return np.asarray(found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-6), np.float32)

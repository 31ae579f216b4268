"""The words of each topic: their overlap (the paper's section 3.1), and those that a model weighs most (Table 1)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.analysis.evaluation.metrics import share
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import Corpus
from topiclens.models.base import Model


class PairWord(NamedTuple):
    """A word, and how often it occurs in each topic of a pair."""

    word: str
    in_first: int
    in_second: int


class Comparison(NamedTuple):
    """Two topics' vocabularies. Each list has its most telling word first, and no punctuation."""

    pvo: float
    in_both: int
    in_either: int
    shared: list[PairWord]
    """Words of both topics, led by those that both use more than the other topics do."""
    first: list[PairWord]
    """Words that the first topic uses more than the second does, for their sizes."""
    second: list[PairWord]


@dataclass(frozen=True, eq=False)
class TopicWords:
    """How often each topic uses each word. Make it once for a set of gold labels; any pair is then quick."""

    counts: sparse.csr_matrix
    """Shape (topics, vocabulary)."""
    vocabulary: list[str]

    @classmethod
    def of(cls, corpus: Corpus) -> "TopicWords":
        tokens, gold = corpus.tokens, corpus.annotations
        sentences, words = len(corpus.texts), len(tokens.vocabulary)
        bags = sparse.csr_matrix((np.ones(len(tokens.ids), np.int32), tokens.ids, tokens.starts), (sentences, words))
        members = np.ones(len(gold.topics), np.int32), (gold.topics, gold.sentences)
        return cls(sparse.csr_matrix(members, (len(corpus.topics), sentences)) @ bags, tokens.vocabulary)

    @cached_property
    def overlaps(self) -> Floats:
        """Equation 4 for every pair, in per cent: PVO = 100 · |T1 ∩ T2| / |T1 ∪ T2|."""
        present = self.counts.sign()
        both = (present @ present.T).toarray()
        return 100 * share(both, both.diagonal()[:, None] + both.diagonal() - both)

    @property
    def mean_overlap(self) -> float | None:
        """Over the pairs of different topics that have sentences. None if there is no such pair."""
        used = np.flatnonzero(self.overlaps.diagonal())
        pairs = self.overlaps[np.ix_(used, used)][np.triu_indices(len(used), 1)]
        return float(pairs.mean()) if len(pairs) else None

    def pvo(self, first: int, second: int) -> float:
        """Equation 4 for one pair, without the work for the others."""
        one, other = self._row(first) > 0, self._row(second) > 0
        return 100 * int(np.sum(one & other)) / max(1, int(np.sum(one | other)))

    def compare(self, first: int, second: int, most: int = 15) -> Comparison:
        one, other = self._row(first), self._row(second)
        rest = self._totals - one - (other if second != first else 0)
        both = (one > 0) & (other > 0)

        def best(lift: Floats, counts: Ints, allowed: Bools) -> list[PairWord]:
            # Lift alone favours rare words, and counts alone stop words.
            words = np.flatnonzero(allowed & self._is_wordlike)
            words = words[np.argsort(-(lift * np.log1p(counts))[words], kind="stable")[:most]]
            return [PairWord(self.vocabulary[word], int(one[word]), int(other[word])) for word in words]

        ahead, behind = _lift(one, other), _lift(other, one)
        return Comparison(
            self.pvo(first, second),
            int(both.sum()),
            int(np.count_nonzero(one + other)),
            best(np.minimum(_lift(one, rest), _lift(other, rest)), np.minimum(one, other), both),
            best(ahead, one, ahead > 0),
            best(behind, other, behind > 0),
        )

    def _row(self, topic: int) -> Ints:
        return np.asarray(self.counts[topic].toarray()[0], dtype=np.int64)

    @cached_property
    def _totals(self) -> Ints:
        return np.asarray(self.counts.sum(axis=0)).ravel()

    @cached_property
    def _is_wordlike(self) -> Bools:
        return np.array([word.lstrip("_")[:1].isalnum() for word in self.vocabulary], dtype=bool)


def _lift(counts: Ints, reference: Ints) -> Floats:
    """The log of each count over what the rates of `reference` would make it, with one added to both."""
    expected = share(reference * counts.sum(), reference.sum())
    return np.asarray(np.log((counts + 1) / (expected + 1)))


def top_words(model: Model, used: TopicWords, most: int = 10) -> dict[int, list[tuple[str, float]]]:
    """For each topic that `model` has learned, the words that add most to its score, with their weights.

    A word that the topic never uses is left out: it can only have its weight from a stem that it shares.
    """
    weights, words = model.word_weights(), {number: word for word, number in model.vocabulary_.items()}
    found = {}
    for topic in model.classes_.tolist():
        column = weights[:, topic]
        favouring = np.flatnonzero(column > 0)
        own = {used.vocabulary[word] for word in used.counts[topic].indices.tolist()}
        best = (
            word for word in favouring[np.argsort(-column[favouring], kind="stable")].tolist() if words[word] in own
        )
        found[topic] = [(words[word], float(column[word])) for word in islice(best, most)]
    return found

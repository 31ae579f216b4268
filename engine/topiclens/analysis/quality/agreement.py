"""How well people agree on labels, beyond chance. A figure is None where it is undefined."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclens.analysis.evaluation.metrics import confusion_matrix
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import topic_sets


class Figure(NamedTuple):
    value: float | None
    n: int
    """The sentences that it rests on. For one topic: those to which somebody gave that topic."""


def cohens_kappa(confusion: Ints) -> float | None:
    """κ = (p_o − p_e) / (1 − p_e). Undefined if chance alone makes the two agree on everything."""
    n = int(confusion.sum())
    by_chance = int(confusion.sum(axis=0) @ confusion.sum(axis=1))
    return (n * int(confusion.trace()) - by_chance) / (n * n - by_chance) if n * n > by_chance else None


def krippendorffs_alpha(coincidences: Floats) -> float | None:
    """α = 1 − D_o / D_e, for nominal labels. Undefined unless two different labels are in use."""
    totals = coincidences.sum(axis=0)
    n = totals.sum()
    if np.count_nonzero(totals > 0.5) < 2:
        return None
    return float(1 - (n - 1) * (n - coincidences.trace()) / (n * n - totals @ totals))


def _against_the_rest(table: NDArray[Any], has_topic: Bools) -> NDArray[Any]:
    """The 2 × 2 table of the sets that have one topic against all the others."""
    sides = np.array([has_topic, ~has_topic], table.dtype)
    return np.asarray(sides @ table @ sides.T)


@dataclass(frozen=True, eq=False)
class Ratings:
    """Rater `raters[i]` gave sentence `sentences[i]` `annotations[i]`. Nobody rates a sentence twice.

    Two ratings agree if they have the same set of topics. For one topic, they agree if both have it or neither does.
    """

    names: list[str]
    raters: Ints
    sentences: Ints
    annotations: Annotations
    n_topics: int

    def alpha(self, topic: int | None = None) -> Figure:
        if topic is None:
            return Figure(krippendorffs_alpha(self._coincidences), self._pairable.shape[0])
        value = krippendorffs_alpha(_against_the_rest(self._coincidences, self._has(topic)))
        return Figure(value, int(np.count_nonzero(self._pairable @ self._has(topic))))

    def kappa(self, first: int, second: int, topic: int | None = None) -> Figure:
        table = self.confusion(first, second)
        if topic is None:
            return Figure(cohens_kappa(table), int(table.sum()))
        table = _against_the_rest(table, self._has(topic))
        return Figure(cohens_kappa(table), int(table.sum() - table[1, 1]))

    def confusion(self, first: int, second: int) -> Ints:
        """The sentences that both rated, by the first's set of topics and the second's."""
        one, other = self._rows[first], self._rows[second]
        _, mine, theirs = np.intersect1d(self.sentences[one], self.sentences[other], True, return_indices=True)
        [numbers], sets = self._sets
        return confusion_matrix(numbers[one[mine]], numbers[other[theirs]], len(sets))

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of raters that share a sentence, those that share most first."""
        shape = len(self.names), int(self.sentences.max(initial=0)) + 1
        rated = sparse.csr_matrix((np.ones(len(self.raters)), (self.raters, self.sentences)), shape)
        shared = sparse.triu(rated @ rated.T, 1).tocoo()
        order = np.lexsort((shared.col, shared.row, -shared.data))
        return list(zip(shared.row[order].tolist(), shared.col[order].tolist(), strict=True))

    def _has(self, topic: int) -> Bools:
        return np.array([topic in topics for topics in self._sets[1]])

    @cached_property
    def _sets(self) -> tuple[list[Ints], list[frozenset[int]]]:
        return topic_sets(self.n_topics, self.annotations)

    @cached_property
    def _rows(self) -> list[Ints]:
        return np.split(np.argsort(self.raters, kind="stable"), np.cumsum(np.bincount(self.raters))[:-1])

    @cached_property
    def _pairable(self) -> sparse.csr_matrix:
        """Shape (sentences with two or more ratings, sets of topics): how many raters gave each set."""
        [numbers], sets = self._sets
        shape = int(self.sentences.max(initial=0)) + 1, len(sets)
        counts = sparse.csr_matrix((np.ones(len(numbers)), (self.sentences, numbers)), shape)
        return counts[np.flatnonzero(np.bincount(self.sentences) > 1)]

    @cached_property
    def _coincidences(self) -> Floats:
        """Each ordered pair of a sentence's m ratings counts 1 / (m − 1)."""
        counts = self._pairable
        weighted = counts.multiply(1 / (counts.sum(axis=1) - 1))
        return np.asarray((counts.T @ weighted).toarray() - np.diag(np.asarray(weighted.sum(axis=0)).ravel()))

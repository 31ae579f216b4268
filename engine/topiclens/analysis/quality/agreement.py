"""How well people agree on labels, beyond chance. A figure is None where it is undefined."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclens.analysis.evaluation.metrics import confusion_matrix
from topiclens.arrays import Floats, Ints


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


def _against_the_rest(table: NDArray[Any], topic: int) -> NDArray[Any]:
    """The 2 × 2 table of one topic against all the others."""
    both, row, column = table[topic, topic], table[topic].sum(), table[:, topic].sum()
    return np.array([[both, row - both], [column - both, table.sum() - row - column + both]])


@dataclass(frozen=True, eq=False)
class Ratings:
    """Rater `raters[i]` gave sentence `sentences[i]` the topic `labels[i]`. Nobody rates a sentence twice."""

    names: list[str]
    raters: Ints
    sentences: Ints
    labels: Ints
    n_topics: int

    def alpha(self, topic: int | None = None) -> Figure:
        if topic is None:
            return Figure(krippendorffs_alpha(self._coincidences), self._pairable.shape[0])
        value = krippendorffs_alpha(_against_the_rest(self._coincidences, topic))
        return Figure(value, int(self._pairable[:, topic].count_nonzero()))

    def kappa(self, first: int, second: int, topic: int | None = None) -> Figure:
        table = self.confusion(first, second)
        if topic is None:
            return Figure(cohens_kappa(table), int(table.sum()))
        table = _against_the_rest(table, topic)
        return Figure(cohens_kappa(table), int(table.sum() - table[1, 1]))

    def confusion(self, first: int, second: int) -> Ints:
        """The sentences that both rated, by the first's label and the second's."""
        one, other = self._rows[first], self._rows[second]
        _, mine, theirs = np.intersect1d(self.sentences[one], self.sentences[other], True, return_indices=True)
        return confusion_matrix(self.labels[one[mine]], self.labels[other[theirs]], self.n_topics)

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of raters that share a sentence, those that share most first."""
        shape = len(self.names), int(self.sentences.max(initial=0)) + 1
        rated = sparse.csr_matrix((np.ones(len(self.raters)), (self.raters, self.sentences)), shape)
        shared = sparse.triu(rated @ rated.T, 1).tocoo()
        order = np.lexsort((shared.col, shared.row, -shared.data))
        return list(zip(shared.row[order].tolist(), shared.col[order].tolist(), strict=True))

    @cached_property
    def _rows(self) -> list[Ints]:
        return np.split(np.argsort(self.raters, kind="stable"), np.cumsum(np.bincount(self.raters))[:-1])

    @cached_property
    def _pairable(self) -> sparse.csr_matrix:
        """Shape (sentences with two or more ratings, topics): how many raters gave each topic."""
        shape = int(self.sentences.max(initial=0)) + 1, self.n_topics
        counts = sparse.csr_matrix((np.ones(len(self.labels)), (self.sentences, self.labels)), shape)
        return counts[np.flatnonzero(np.bincount(self.sentences) > 1)]

    @cached_property
    def _coincidences(self) -> Floats:
        """Each ordered pair of a sentence's m ratings counts 1 / (m − 1)."""
        counts = self._pairable
        weighted = counts.multiply(1 / (counts.sum(axis=1) - 1))
        return np.asarray((counts.T @ weighted).toarray() - np.diag(np.asarray(weighted.sum(axis=0)).ravel()))

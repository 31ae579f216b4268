"""How well people agree on labels, beyond chance. A figure is None where it is undefined."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclens.analysis.evaluation.metrics import confusion_matrix, share
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotations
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


def krippendorffs_alpha(coincidences: Floats, distances: Floats | None = None) -> float | None:
    """α = 1 − D_o / D_e. Without `distances`, labels are nominal. Undefined unless two different ones are in use."""
    totals = coincidences.sum(axis=0)
    if np.count_nonzero(totals > 0.5) < 2:
        return None
    if distances is None:
        distances = 1 - np.eye(len(totals))
    return float(1 - (totals.sum() - 1) * np.vdot(coincidences, distances) / (totals @ distances @ totals))


def masi_distances(has_topic: Bools) -> Floats:
    """Passonneau's (2006) distance between each two sets, which are the rows: 1 − Jaccard's index · M.

    M is 1 for equal sets, 2/3 if one holds the other, and else 1/3. Two single topics are thus at 0 or 1, as nominal
    labels are. The empty set is at 1 from every other.
    """
    members, sizes = has_topic.astype(float), has_topic.sum(axis=1)
    shared = members @ members.T
    either = np.add.outer(sizes, sizes) - shared
    weights = np.where(shared == np.minimum.outer(sizes, sizes), 2 / 3, 1 / 3)
    return np.where(shared == either, 0, 1 - weights * share(shared, either))


def _against_the_rest(table: NDArray[Any], has_topic: Bools) -> NDArray[Any]:
    """The 2 × 2 table of the sets that have one topic against all the others."""
    sides = np.array([has_topic, ~has_topic], table.dtype)
    return np.asarray(sides @ table @ sides.T)


@dataclass(frozen=True, eq=False)
class Ratings:
    """Rater `raters[i]` gave sentence `sentences[i]` `annotations[i]`. Nobody rates a sentence twice.

    For kappa two ratings agree if they have the same set of topics, and alpha also credits an overlap. For one topic,
    they agree if both have it or neither does.
    """

    names: list[str]
    raters: Ints
    sentences: Ints
    annotations: Annotations
    n_topics: int

    def alpha(self, topic: int | None = None) -> Figure:
        if topic is None:
            return Figure(
                krippendorffs_alpha(self._coincidences, masi_distances(self._members)), self._pairable.shape[0]
            )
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

    @cached_property
    def of_sentiment(self) -> "Ratings":
        """The sentiments as labels. What is rated is then one topic of a sentence, by those who gave it a sentiment."""
        said = self.annotations
        is_given = said.sentiments != NO_SENTIMENT
        rows = said.sentences[is_given]
        _, units = np.unique(self.sentences[rows] * self.n_topics + said.topics[is_given], return_inverse=True)
        labels = Annotations.of_labels(said.sentiments[is_given])
        return Ratings(self.names, self.raters[rows], units, labels, len(SENTIMENTS))

    def _has(self, topic: int) -> Bools:
        return self._members[:, topic]

    @cached_property
    def _members(self) -> Bools:
        """Shape (sets of topics, topics)."""
        members = np.zeros((len(self._sets[1]), self.n_topics), bool)
        for row, topics in zip(members, self._sets[1], strict=True):
            row[list(topics)] = True
        return members

    @cached_property
    def _sets(self) -> tuple[list[Ints], list[frozenset[int]]]:
        return topic_sets(self.n_topics, self.annotations)

    @cached_property
    def _rows(self) -> list[Ints]:
        counts = np.bincount(self.raters, minlength=len(self.names))
        return np.split(np.argsort(self.raters, kind="stable"), np.cumsum(counts)[:-1])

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

"""Accuracy, precision, recall and F1, weighted by each topic's sentences as in the paper's Table 2."""

from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus.annotation import UNLABELLED, Annotations
from topiclens.corpus.comparison import swaps


def confusion_matrix(gold: Ints, predicted: Ints, n_topics: int) -> Ints:
    """Sentences by gold label (rows) and prediction (columns). Unlabelled ones are left out."""
    return _table(gold, predicted, n_topics)[1:, 1:]


def _table(gold: Ints, predicted: Ints, n_topics: int) -> Ints:
    side = n_topics + 1  # `UNLABELLED` gets the first row and column, which is quicker than picking it out
    cells = np.multiply(gold, side, dtype=np.int64)
    cells += predicted
    cells -= UNLABELLED * (side + 1)
    return np.bincount(cells, minlength=side**2).reshape(side, side)


def share(part: Ints | Floats, whole: Ints | Floats) -> Floats:
    """part / whole, and 0 where the whole is 0."""
    return np.asarray(part / np.where(whole == 0, 1, whole))


@dataclass(frozen=True)
class Scores:
    """Fractions from 0 to 1. A topic's accuracy is its recall."""

    confusion: Ints
    missed: Ints | int = 0
    extra: Ints | int = 0
    """For each topic, how often only gold has it, or only the prediction, with no other topic in its place."""

    @property
    def support(self) -> Ints:
        return np.asarray(self.confusion.sum(axis=1) + self.missed)

    @property
    def predicted(self) -> Ints:
        return np.asarray(self.confusion.sum(axis=0) + self.extra)

    @property
    def topic_precision(self) -> Floats:
        return share(self.confusion.diagonal(), self.predicted)

    @property
    def topic_recall(self) -> Floats:
        return share(self.confusion.diagonal(), self.support)

    @property
    def topic_f1(self) -> Floats:
        return share(2 * self.confusion.diagonal(), self.support + self.predicted)

    @property
    def accuracy(self) -> float:
        return float(share(self.confusion.trace(), self.support.sum()))

    @property
    def precision(self) -> float:
        return self._weighted(self.topic_precision)

    @property
    def recall(self) -> float:
        return self._weighted(self.topic_recall)

    @property
    def f1(self) -> float:
        return self._weighted(self.topic_f1)

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the topics that have gold labels, each counting the same."""
        return float(share(self.topic_f1.sum(), np.asarray(np.count_nonzero(self.support))))

    @property
    def majority_accuracy(self) -> float:
        """Of always guessing the largest topic."""
        return float(share(self.support.max(initial=0), self.support.sum()))

    @property
    def rarely_predicted(self) -> Ints:
        """The topics that are predicted less than a fifth as often as they are gold."""
        return np.flatnonzero(5 * self.predicted < self.support)

    def _weighted(self, by_topic: Floats) -> float:
        return float(share(by_topic @ self.support, self.support.sum()))


def score(gold: Annotations, predicted: Annotations, n_topics: int) -> Scores:
    """Of the sentences that both label."""
    if gold.is_plain and predicted.is_plain:  # the swaps are then the main topics themselves
        return Scores(confusion_matrix(gold.main, predicted.main, n_topics))
    table = _table(*swaps(gold, predicted)[1:], n_topics)
    return Scores(table[1:, 1:], table[1:, 0], table[0, 1:])

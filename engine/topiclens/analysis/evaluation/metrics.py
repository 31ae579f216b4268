"""Accuracy, precision, recall and F1: weighted as in the paper's Table 2, and micro-averaged for sets of topics."""

from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus.annotation import UNLABELLED, Annotations
from topiclens.corpus.comparison import Difference, differ, swaps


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
    without_topic: int = 0
    """The sentences to which neither gives a topic."""
    exact_share: float | None = None
    """Of the sentences, those whose whole set is right. None if each has one topic, and the diagonal tells."""

    @property
    def with_nothing(self) -> Ints:
        """`confusion` with a last row and column for nothing, which `UNLABELLED` indexes."""
        table = np.pad(self.confusion, (0, 1))
        table[:-1, -1], table[-1, :-1], table[-1, -1] = self.missed, self.extra, self.without_topic
        return table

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
        return self.micro_recall if self.exact_share is None else self.exact_share

    @property
    def micro_precision(self) -> float:
        return float(share(self.confusion.trace(), self.predicted.sum()))

    @property
    def micro_recall(self) -> float:
        return float(share(self.confusion.trace(), self.support.sum()))

    @property
    def micro_f1(self) -> float:
        """Each topic of each sentence counts the same. With one topic a sentence it is the accuracy."""
        return float(share(2 * self.confusion.trace(), self.support.sum() + self.predicted.sum()))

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
    is_exact = ~differ(gold, predicted, Difference.TOPICS)[gold.is_labelled & predicted.is_labelled]
    exact_share = int(is_exact.sum()) / max(len(is_exact), 1)
    return Scores(table[1:, 1:], table[1:, 0], table[0, 1:], int(table[0, 0]), exact_share)


def majority_scores(gold: Annotations, n_topics: int) -> Scores:
    """Of always guessing the largest topic."""
    largest = np.bincount(gold.topics, minlength=1).argmax()
    return score(gold, Annotations.of_labels(np.full(len(gold), largest)), n_topics)


def first_choice_accuracy(gold: Annotations, first_choices: Ints) -> float:
    """Of the sentences that have a topic, the share that have a model's likeliest one: precision at 1.

    It asks the same of a model that predicts sets and of one that always gives one topic.
    """
    return int(np.sum(gold.topics == first_choices[gold.sentences])) / max(int(np.count_nonzero(gold.sizes)), 1)

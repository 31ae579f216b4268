"""Where two sources differ. Only the sentences that both label count, and a figure is None where it is undefined."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topiclens.analysis.intervals import wilson_interval
from topiclens.analysis.quality.slicing import Slicing
from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, UNLABELLED, Annotations
from topiclens.corpus.comparison import Difference, Swaps, differ, shared_topics, swaps, topic_sets


class Pair(NamedTuple):
    """A cell of the matrix, off its diagonal. `UNLABELLED` is nothing."""

    ours: int
    theirs: int
    sentences: int


class TopicDifference(NamedTuple):
    topic: int
    both: int
    only_ours: int
    only_theirs: int
    kappa: float | None


class SliceDifference(NamedTuple):
    value: str
    sentences: int
    disagreements: int


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two sources disagree on a sentence if their sets of topics differ, or the sentiments that both give a topic."""

    ours: Annotations
    theirs: Annotations
    n_topics: int

    @cached_property
    def is_compared(self) -> Bools:
        return self.ours.is_labelled & self.theirs.is_labelled

    @cached_property
    def differs(self) -> Bools:
        return differ(self.ours, self.theirs)

    @property
    def sentences(self) -> int:
        return int(np.count_nonzero(self.is_compared))

    @cached_property
    def disagreements(self) -> Ints:
        """The sentences, in order."""
        return np.flatnonzero(self.differs)

    @property
    def agreement(self) -> float | None:
        return 1 - len(self.disagreements) / self.sentences if self.sentences else None

    @cached_property
    def kappa(self) -> float | None:
        """Cohen's, with each set of topics as one label. Sentiments have their own."""
        (ours, theirs), sets = topic_sets(self.n_topics, self.ours, self.theirs)
        ours, theirs = ours[self.is_compared], theirs[self.is_compared]
        by_chance = np.bincount(ours, minlength=len(sets)) @ np.bincount(theirs, minlength=len(sets))
        return _kappa(len(ours), int(np.count_nonzero(ours == theirs)), int(by_chance))

    @cached_property
    def has_sets(self) -> bool:
        return any((one.sizes[self.is_compared] != 1).any() for one in (self.ours, self.theirs))

    @cached_property
    def table(self) -> Ints:
        """Our topics by theirs, as `swaps` pairs them. `UNLABELLED` indexes the last row and column, for nothing."""
        side = self.n_topics + 1
        cells = self._swaps.ours.astype(np.int64) % side * side + self._swaps.theirs % side
        return np.bincount(cells, minlength=side**2).reshape(side, side)

    def cell(self, ours: int, theirs: int) -> Ints:
        """The sentences that `table` counts there."""
        found = self._swaps
        return np.asarray(found.sentences[(found.ours == ours) & (found.theirs == theirs)])

    @cached_property
    def pairs(self) -> list[Pair]:
        """The commonest first."""
        topics = [*range(self.n_topics), UNLABELLED]
        cells = ((row, column) for row, column in np.argwhere(self.table).tolist() if row != column)
        found = (Pair(topics[row], topics[column], int(self.table[row, column])) for row, column in cells)
        return sorted(found, key=lambda pair: -pair.sentences)

    def differing_on(self, topic: int) -> Ints:
        """The sentences to which just one of the two gives `topic`."""
        return np.flatnonzero((self.ours.has(topic) != self.theirs.has(topic)) & self.is_compared)

    @cached_property
    def by_topic(self) -> list[TopicDifference]:
        """The topics that either gives, those with most differences first."""
        n, found = self.sentences, []
        counts = zip(
            *(one.tolist() for one in (self.table.diagonal(), self.table.sum(1), self.table.sum(0))), strict=True
        )
        for topic, (both, ours, theirs) in enumerate(list(counts)[:-1]):
            if ours or theirs:
                kappa = _kappa(n, n - ours - theirs + 2 * both, ours * theirs + (n - ours) * (n - theirs))
                found.append(TopicDifference(topic, both, ours - both, theirs - both, kappa))
        return sorted(found, key=lambda one: -one.only_ours - one.only_theirs)

    def by_slice(self, slicing: Slicing, most: int) -> list[SliceDifference]:
        """The most different first, by the lower end of an interval, so that a tiny slice does not lead."""
        sizes, differing = (
            np.bincount(slicing.slices[wanted[slicing.sentences]], minlength=len(slicing.values))
            for wanted in (self.is_compared, self.differs)
        )
        kept = np.flatnonzero(sizes)
        low, _ = wilson_interval(differing[kept] / sizes[kept], sizes[kept].astype(float))
        chosen = kept[np.argsort(-low, kind="stable")[:most]].tolist()
        return [SliceDifference(slicing.values[at], int(sizes[at]), int(differing[at])) for at in chosen]

    @cached_property
    def of_sentiment(self) -> "Comparison":
        """The sentiments as labels: of each topic of a sentence to which both give one."""
        _, ours, theirs = self._mentions
        return Comparison(Annotations.of_labels(ours), Annotations.of_labels(theirs), len(SENTIMENTS))

    def sentiment_cell(self, ours: int, theirs: int) -> Ints:
        """The sentences behind a cell of `of_sentiment`. One can count there for several of its topics."""
        return np.unique(self._mentions.sentences[self.of_sentiment.cell(ours, theirs)])

    @cached_property
    def sentiment_table(self) -> Ints:
        """In sentences, so that each count equals its `sentiment_cell`."""
        sentiments = range(len(SENTIMENTS))
        return np.array([[len(self.sentiment_cell(row, column)) for column in sentiments] for row in sentiments])

    @property
    def only_in_sentiment(self) -> int:
        """How many of the disagreements have the same topics."""
        return len(self.disagreements) - int(np.count_nonzero(differ(self.ours, self.theirs, Difference.TOPICS)))

    @cached_property
    def _swaps(self) -> Swaps:
        return swaps(self.ours, self.theirs)

    @cached_property
    def _mentions(self) -> Swaps:
        if any((one.sentiments == NO_SENTIMENT).all() for one in (self.ours, self.theirs)):
            return Swaps(*np.zeros((3, 0), np.int64))
        here, there = shared_topics(self.ours, self.theirs)
        ours, theirs = self.ours.sentiments[here], self.theirs.sentiments[there]
        is_given = (ours != NO_SENTIMENT) & (theirs != NO_SENTIMENT)
        return Swaps(self.ours.sentences[here][is_given], ours[is_given], theirs[is_given])


def _kappa(n: int, agreed: int, by_chance: int) -> float | None:
    """From the margins alone: sets of topics are too many for a full table. `by_chance` is n² times p_e."""
    return (n * agreed - by_chance) / (n * n - by_chance) if n * n > by_chance else None

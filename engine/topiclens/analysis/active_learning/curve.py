"""How good the guesses are, and how they got there.

Sentences that were chosen for being hard would give a biased score, so only those that were drawn at random are scored,
each by a model that has not seen its label.
"""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.active_learning.guess import TopicDescriptions, as_confidence
from topiclens.analysis.intervals import exact_interval
from topiclens.arrays import Bools, Ints, Progress, members
from topiclens.corpus import Corpus
from topiclens.corpus.comparison import Difference, differ
from topiclens.models.predictions import predicted_annotations

_FOLDS = 4
_EARLIER_POINTS = 3
_FEWEST_AT_A_POINT = 10


class Accuracy(NamedTuple):
    right: int
    scored: int
    low: float
    high: float

    @classmethod
    def of(cls, is_right: Bools) -> "Accuracy":
        right = int(is_right.sum())
        return cls(right, len(is_right), *exact_interval(right, len(is_right)))

    @property
    def share(self) -> float:
        return self.right / self.scored


class Point(NamedTuple):
    """The random sentences as the model saw them when there were this many labels."""

    labels: int
    is_right: Bools
    confidence: Ints

    def accuracy(self, least_confidence: int = 0) -> Accuracy:
        return Accuracy.of(self.is_right[self.confidence >= least_confidence])


def learning_curve(
    corpus: Corpus, settings: TopicDescriptions, order: Ints, random: Ints, progress: Progress
) -> list[Point]:
    """Points from the start to now. `order` has the sentences that were labelled since the start, earliest first."""
    halves = (len(order) >> times for times in range(1, _EARLIER_POINTS + 1))
    sizes = sorted({0, len(order), *(size for size in halves if size >= _FEWEST_AT_A_POINT)})
    points = []
    for done, size in enumerate(sizes):
        progress(done / len(sizes))
        is_known = corpus.annotations.is_labelled.copy()
        is_known[order[size:]] = False
        points.append(_point(corpus, is_known, settings, random))
    return points


def _point(corpus: Corpus, is_known: Bools, settings: TopicDescriptions, random: Ints) -> Point:
    """A guess is right if it has all of a sentence's topics, and no other."""
    is_right, confidence, gold = np.empty(len(random), bool), np.empty(len(random), np.int64), corpus.annotations
    count = min(_FOLDS, len(random)) if is_known[random].any() else 1
    for fold in range(count):
        scored, known = random[fold::count], is_known.copy()
        known[scored] = False
        documents = np.unique(corpus.document_of[scored])
        found = settings.fit(corpus.with_annotations(gold.only(known))).predict_sentences(corpus.select(documents))
        rows = np.searchsorted(members(corpus.starts, documents), scored)
        guessed = predicted_annotations(found.topics, found.sets).select(rows)
        is_right[fold::count] = ~differ(gold.select(scored), guessed, Difference.TOPICS)
        confidence[fold::count] = as_confidence(found.probability[rows])
    return Point(int(np.count_nonzero(is_known)), is_right, confidence)

"""The share of wrong labels, estimated from a blind random sample."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.intervals import exact_interval
from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import NO_SENTIMENT, UNLABELLED, Annotations
from topiclens.corpus.comparison import Difference, differ, shared_topics, swaps

SAMPLE_SIZE = 2000


def draw_sample(is_labelled: Bools, seed: int) -> Ints:
    """Labelled sentences in random order. However many of the first are answered, they are a simple random sample."""
    return np.random.default_rng(seed).permutation(np.flatnonzero(is_labelled))[:SAMPLE_SIZE]


class Estimate(NamedTuple):
    wrong: int
    answered: int
    low: float
    high: float

    @classmethod
    def of(cls, wrong: int, answered: int) -> "Estimate":
        """With the exact (Clopper-Pearson) interval."""
        return cls(wrong, answered, *exact_interval(wrong, answered))

    @property
    def rate(self) -> float:
        return self.wrong / self.answered


def estimate(given: Annotations, answers: Annotations) -> Estimate:
    """How many of the `answers` have other topics than were `given`, or find the label gone. Sentiment is apart."""
    is_wrong = differ(given, answers, Difference.TOPICS | Difference.LABELLED)[answers.is_labelled]
    return Estimate.of(int(is_wrong.sum()), len(is_wrong))


class Kinds(NamedTuple):
    """The answered sentences that were given a set with each kind of error. One may have several kinds."""

    wrong: Estimate
    """A topic stands in the place of another."""
    missing: Estimate
    extra: Estimate


def estimate_kinds(given: Annotations, answers: Annotations) -> Kinds:
    sentences, ours, theirs = swaps(given, answers)
    differs, lacks, exceeds = ours != theirs, ours == UNLABELLED, theirs == UNLABELLED
    found = (np.unique(sentences[differs & kind]) for kind in (~lacks & ~exceeds, lacks, exceeds))
    return Kinds(*(Estimate.of(len(one), int(answers.is_labelled.sum())) for one in found))


def estimate_sentiment(given: Annotations, answers: Annotations) -> Estimate | None:
    """Among the sentences in which both give some topic a sentiment. None if there is no such sentence."""
    here, there = shared_topics(given, answers)
    is_compared = (given.sentiments[here] != NO_SENTIMENT) & (answers.sentiments[there] != NO_SENTIMENT)
    if not (compared := len(np.unique(given.sentences[here[is_compared]]))):
        return None
    return Estimate.of(int(differ(given, answers, Difference.SENTIMENT).sum()), compared)

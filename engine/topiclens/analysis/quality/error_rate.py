"""The share of wrong labels, estimated from a blind random sample."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.intervals import exact_interval
from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import DISAGREEMENT, Difference, differ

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
    """How many of the `answers` contradict what was `given`, or find it missing."""
    is_wrong = differ(given, answers, DISAGREEMENT | Difference.LABELLED)[answers.is_labelled]
    return Estimate.of(int(is_wrong.sum()), len(is_wrong))

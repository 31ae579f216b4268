"""The share of wrong labels, estimated from a blind random sample."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.intervals import exact_interval
from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED

SAMPLE_SIZE = 2000


def draw_sample(labels: Ints, seed: int) -> Ints:
    """Labelled sentences in random order. However many of the first are answered, they are a simple random sample."""
    return np.random.default_rng(seed).permutation(np.flatnonzero(labels != UNLABELLED))[:SAMPLE_SIZE]


class Estimate(NamedTuple):
    wrong: int
    answered: int
    low: float
    high: float

    @property
    def rate(self) -> float:
        return self.wrong / self.answered


def estimate(labels: Ints, answers: Ints) -> Estimate:
    """How many `labels` differ from the `answers`, with the exact (Clopper-Pearson) interval."""
    wrong = int(np.count_nonzero(labels != answers))
    return Estimate(wrong, len(answers), *exact_interval(wrong, len(answers)))

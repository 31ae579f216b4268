"""The share of wrong labels, estimated from a blind random sample."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED

SAMPLE_SIZE = 2000
CONFIDENCE = 0.95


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
    from scipy.special import betaincinv

    wrong, answered, tail = int(np.count_nonzero(labels != answers)), len(answers), (1 - CONFIDENCE) / 2
    low = betaincinv(wrong, answered - wrong + 1, tail) if wrong else 0
    high = betaincinv(wrong + 1, answered - wrong, 1 - tail) if wrong < answered else 1
    return Estimate(wrong, answered, float(low), float(high))

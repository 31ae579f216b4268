"""Whether the overlap of two topics' vocabularies (PVO, the paper's section 3.1) foretells their confusion."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topiclens.analysis.evaluation.confusion import largest_topics
from topiclens.arrays import Floats, Ints

MOST_TOPICS = 40

_FEWEST_PAIRS = 6
_CLEAR_CORRELATION = 0.3


class Third(NamedTuple):
    """A third of the pairs: their range of PVO, and their mean rate."""

    low: float
    high: float
    rate: float


@dataclass(frozen=True, eq=False)
class Mixups:
    """Every pair of the largest topics that have sentences, the most confused first."""

    pairs: Ints
    """Shape (pairs, 2)."""
    pvo: Floats
    rates: Floats
    """Of the two topics' sentences, the share that is predicted as the other."""
    left_out: int
    """How many topics have sentences, but are too small to be among those."""

    @classmethod
    def of(cls, confusion: Ints, overlaps: Floats) -> "Mixups":
        sizes = confusion.sum(axis=1)
        topics = largest_topics(sizes, MOST_TOPICS)
        first, second = (topics[side] for side in np.triu_indices(len(topics), 1))
        rates = (confusion + confusion.T)[first, second] / (sizes[first] + sizes[second])
        order = np.argsort(-rates, kind="stable")
        return cls(
            np.c_[first, second][order],
            overlaps[first, second][order],
            rates[order],
            int(np.count_nonzero(sizes)) - len(topics),
        )

    @property
    def correlation(self) -> float | None:
        """Spearman's, between PVO and rate. None with too few pairs, or if either is the same for all."""
        if len(self.rates) < _FEWEST_PAIRS or not np.ptp(self.rates) or not np.ptp(self.pvo):
            return None
        return float(np.corrcoef(_ranks(self.pvo), _ranks(self.rates))[0, 1])

    @property
    def thirds(self) -> list[Third]:
        """By rising PVO. Empty where there is no `correlation`."""
        if self.correlation is None:
            return []
        parts = np.array_split(np.argsort(self.pvo, kind="stable"), 3)
        return [Third(float(self.pvo[at[0]]), float(self.pvo[at[-1]]), float(self.rates[at].mean())) for at in parts]

    @property
    def is_foretold(self) -> bool:
        return (self.correlation or 0) >= _CLEAR_CORRELATION and self.thirds[-1].rate > self.thirds[0].rate


def _ranks(values: Floats) -> Floats:
    """Equal values share their mean rank. scipy.stats has this, and takes a second to import."""
    ordered = np.sort(values)
    return np.asarray((ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2)

"""Passages: runs of one gold label within a document, and the place that each has there."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from topiclens.arrays import Floats, Ints, owners, run_starts
from topiclens.corpus import UNLABELLED, Corpus

BOILERPLATE = 2
"""So many sentences may stand before an opening or after a closing."""


class Place(IntEnum):
    OPENING = 0
    EARLY = 1
    MIDDLE = 2
    LATE = 3
    CLOSING = 4


NOWHERE = -1
"""The place of a passage that is unlabelled or fills its document."""


@dataclass(frozen=True, eq=False)
class Passages:
    """Passage `p` holds the sentences `starts[p]` to `starts[p + 1]`. Unlabelled runs are passages too."""

    starts: Ints
    labels: Ints
    documents: Ints
    places: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> "Passages":
        starts = run_starts(corpus.labels, corpus.starts)
        labels, documents = corpus.labels[starts[:-1]], corpus.document_of[starts[:-1]]
        before, after = starts[:-1] - corpus.starts[documents], corpus.starts[documents + 1] - starts[1:]
        # In a short document the third sentence is no opening: it must be in the first quarter as well.
        places = np.select(
            [
                (labels == UNLABELLED) | (before + after == 0),
                (before <= BOILERPLATE) & (3 * before <= after),
                (after <= BOILERPLATE) & (3 * after <= before),
            ],
            [NOWHERE, Place.OPENING, Place.CLOSING],
            Place.EARLY + 3 * before // (before + after + 1),
        )
        return cls(starts, labels, documents, places)

    def openings(self, topic: int) -> Ints:
        """The passages of `topic` that open a document: in each document, the first."""
        found = np.flatnonzero((self.labels == topic) & (self.places == Place.OPENING))
        return found[np.unique(self.documents[found], return_index=True)[1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @property
    def of_sentence(self) -> Ints:
        return owners(self.starts)


def run_means(values: Floats, starts: Ints) -> Floats:
    """The mean of the rows of `values` in each run between the offsets `starts`."""
    sums = np.add.reduceat(values, starts[:-1])
    return np.asarray((sums.T / np.diff(starts).astype(values.dtype)).T)

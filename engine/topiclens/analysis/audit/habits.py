"""Habits: one label used in two distinct places of documents.

Every fold learns a habit, so cross-validation agrees with it. The passages in the doubtful place have to
be found first and kept out of training.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from topiclens.analysis.topics.passages import NOWHERE, Passages, Place
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import Corpus

_STANDARD_ERRORS = 3
_FEWEST_PASSAGES = 5
_VERBS = ("opens", "comes early in", "stands in the middle of", "comes late in", "closes")


@dataclass(frozen=True)
class Habit:
    """Two places of one topic, the commoner first, and the number of documents that have it in each."""

    topic: int
    places: tuple[Place, Place]
    documents: tuple[int, int]
    sentence: str


def find_habits(corpus: Corpus, topic: int) -> list[Habit]:
    """The clearest pair of distinct places in which `topic` is used, if it has one. Reads labels alone."""
    passages = Passages.of(corpus)
    places = two_places(_place_counts(passages, len(corpus.topics)), topic)
    if places is None:
        return []
    documents = {
        place: len(np.unique(passages.documents[(passages.labels == topic) & (passages.places == place)]))
        for place in places
    }
    usual, other = sorted(places, key=documents.__getitem__, reverse=True)
    sentence = (
        f"{corpus.topics[topic]} is used in two distinct places: it {_VERBS[usual]} {documents[usual]:,} "
        f"document{'s' * (documents[usual] != 1)} and also {_VERBS[other]} {documents[other]:,}."
    )
    return [Habit(topic, (usual, other), (documents[usual], documents[other]), sentence)]


def two_places(counts: Ints, topic: int) -> tuple[Place, Place] | None:
    """Two places with a valley between them, from the counts of passages by (topic, place).

    In the valley the topic's share of the passages is at most half its share in either place, and lower
    by more than chance. Shares are compared because every document has an opening, whatever its length.
    """
    totals = counts.sum(axis=0)
    shares = counts[topic] / np.maximum(totals, 1)

    def rise(valley: Place, peak: Place) -> float:
        """The two-proportion z statistic."""
        if not totals[valley] or counts[topic, peak] < _FEWEST_PASSAGES or shares[peak] <= 2 * shares[valley]:
            return 0.0
        pooled = counts[topic, [valley, peak]].sum() / totals[[valley, peak]].sum()
        variance = pooled * (1 - pooled) * (1 / totals[valley] + 1 / totals[peak])
        return float((shares[peak] - shares[valley]) / np.sqrt(variance))

    pairs = [
        (left, right)
        for left, valley, right in combinations(Place, 3)
        if min(rise(valley, left), rise(valley, right)) >= _STANDARD_ERRORS
    ]
    return max(pairs, key=lambda pair: sorted(shares[list(pair)]), default=None)


def contested_passages(passages: Passages, bags: sparse.csr_matrix, topics: int) -> Bools:
    """For each passage, whether a habit may have put its label there.

    A label's rivals in a place are the other topics with at least a quarter as many passages there. Of its
    two places, the doubtful one is where its words are most like a rival's. That place is contested if they
    are more like the rival's than like the label's own elsewhere.
    """
    counts, passage_of = _place_counts(passages, topics), passages.of_sentence
    average = bags.T @ np.full(bags.shape[0], 1 / bags.shape[0], np.float32)

    def direction(chosen: Bools) -> Floats:
        """How the words of some passages differ from the average, at length 1."""
        weights = chosen[passage_of].astype(np.float32)
        difference = bags.T @ (weights / max(weights.sum(), 1)) - average
        return np.asarray(difference / max(float(np.linalg.norm(difference)), 1e-12))

    contested = np.zeros(len(passages.labels), dtype=bool)
    for topic in range(topics):
        candidates = []
        for place in two_places(counts, topic) or ():
            here, own = passages.places == place, passages.labels == topic
            words = direction(here & own)
            rivals = np.setdiff1d(np.flatnonzero(4 * counts[:, place] >= counts[topic, place]), topic)
            similarities = [float(words @ direction(here & (passages.labels == rival))) for rival in rivals]
            like_rival, like_itself = max(similarities, default=-1.0), float(words @ direction(own & ~here))
            candidates.append((like_rival, here & own & (like_rival > like_itself)))
        if candidates:
            contested |= max(candidates, key=lambda candidate: candidate[0])[1]
    return contested


def _place_counts(passages: Passages, topics: int) -> Ints:
    placed = passages.places != NOWHERE
    counts = np.zeros((topics, len(Place)), dtype=np.int64)
    np.add.at(counts, (passages.labels[placed], passages.places[placed]), 1)
    return counts

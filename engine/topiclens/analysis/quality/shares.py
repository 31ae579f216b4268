"""The share of suspect labels in each slice, how sure that is, and whether the slice stands out."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from topiclens.analysis.intervals import wilson_interval
from topiclens.analysis.quality.slicing import Slicing
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED

FALSE_ALARMS = 0.01
"""Of corpora whose slices are all alike, at most this share gets a flag."""

_ENOUGH_DOCUMENTS = 8  # for a slice's own documents to show how much they vary


class Slice(NamedTuple):
    value: str
    sentences: int
    """Those with a label."""
    suspects: int
    reviewed: int
    """Of the suspects."""
    low: float
    high: float
    expected: float
    """The share that it would have if each of its topics were as suspect as in the whole corpus."""
    stands_out: bool

    @property
    def share(self) -> float:
        return self.suspects / self.sentences


def slices_of(slicing: Slicing, documents: Ints, labels: Ints, is_suspect: Bools, is_reviewed: Bools) -> list[Slice]:
    """Those that have a labelled sentence, the largest share first. The arrays have an entry for each sentence."""
    is_kept = labels[slicing.sentences] != UNLABELLED
    at = slicing.sentences[is_kept]
    if not len(at) or slicing.is_selective:  # such shares would flatter whoever is often outvoted
        return []
    used, slices = _distinct(slicing.slices[is_kept])
    suspect = is_suspect[at].astype(np.float64)
    sizes, counts = np.bincount(slices), np.bincount(slices, suspect)
    reviewed = np.bincount(slices, suspect * is_reviewed[at])
    clusters = _distinct(slices * (int(documents.max()) + 1) + documents[at])[1]

    low, high = wilson_interval(counts / sizes, sizes / design_effects(suspect - suspect.mean(), slices, clusters))
    by_topic, variance = _by_chance(suspect, slices, labels[at])
    expected = np.bincount(slices, by_topic) / sizes
    variance *= design_effects(suspect - by_topic, slices, clusters) / sizes**2
    stands_out = _chance_of(counts / sizes, expected, variance) < FALSE_ALARMS / len(used)  # Bonferroni's bound

    values = [slicing.values[number] for number in used.tolist()]
    columns = sizes, counts.astype(int), reviewed.astype(int), low, high, expected, stands_out
    found = map(Slice._make, zip(values, *(column.tolist() for column in columns), strict=True))
    return sorted(found, key=lambda one: (-one.share, -one.sentences, one.value))


def by_sureness(slices: list[Slice]) -> list[Slice]:
    """Those that stand out, and then by the low end of the interval, so that one suspect of one does not lead."""
    return sorted(slices, key=lambda one: (not one.stands_out, -one.low))


def clearest(slices: list[Slice], most: int) -> list[Slice]:
    """The first of them `by_sureness`, the largest share first."""
    return sorted(by_sureness(slices)[:most], key=lambda one: -one.share)


def design_effects(residuals: Floats, slices: Ints, clusters: Ints) -> Floats:
    """For each slice, how many of its sentences are worth one independent one. A cluster is a document in a slice.

    It is Kish's 1 + (m - 1) ρ, where m is the size of the average sentence's cluster, and ρ the correlation inside
    clusters, over all slices. A slice whose own documents vary more than that gets its own figure.
    """
    sizes, cluster_sizes = np.bincount(slices), np.bincount(clusters)
    slice_of = np.zeros(len(cluster_sizes), dtype=np.int64)
    slice_of[clusters] = slices
    documents = np.bincount(slice_of)
    has_enough = documents >= _ENOUGH_DOCUMENTS
    # What sets a large slice apart is no likeness inside its documents. In a small one, the two cannot be told apart.
    residuals = residuals - np.where(has_enough, np.bincount(slices, residuals) / sizes, 0)[slices]
    squares = np.bincount(slices, residuals**2)
    together = np.bincount(slice_of, np.bincount(clusters, residuals) ** 2)
    pairs = np.bincount(slice_of, cluster_sizes * (cluster_sizes - 1.0))
    by_chance = pairs.sum() * squares.sum() / sizes.sum()
    correlation = np.clip((together - squares).sum() / by_chance, 0, 1) if by_chance else 0.0
    own = together / np.maximum(squares, 1e-12) * documents / np.maximum(documents - 1, 1)
    return np.asarray(np.maximum(1 + correlation * pairs / sizes, np.where(has_enough, own, 1)))


def _by_chance(suspect: Floats, slices: Ints, topics: Ints) -> tuple[Floats, Floats]:
    """If each topic's suspects fell on its sentences at random: each sentence's chance, and each slice's variance.

    These are the terms of the test of Mantel and Haenszel (1959).
    """
    totals = np.bincount(topics)
    rates = np.bincount(topics, suspect) / np.maximum(totals, 1)
    cells, cell_of = _distinct(slices * len(totals) + topics)
    (rows, columns), sizes = np.divmod(cells, len(totals)), np.bincount(cell_of)
    rate, total = rates[columns], totals[columns]
    terms = sizes * rate * (1 - rate) * (total - sizes) / np.maximum(total - 1, 1)
    return rates[topics], np.bincount(rows, terms).astype(np.float64)


def _distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with the inverse. Where the numbers are small, counting them is faster than sorting."""
    if numbers.max() > 4 * len(numbers):
        return np.unique(numbers, return_inverse=True)
    occurs = np.bincount(numbers) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[numbers]


def _chance_of(shares: Floats, expected: Floats, variance: Floats) -> Floats:
    """Of a share as high or higher, by the binomial that has this mean and variance."""
    is_higher = (shares > expected) & (variance > 0)
    trials = np.where(is_higher, expected * (1 - expected), 1) / np.where(is_higher, variance, 1)
    return np.where(is_higher, betainc(shares * trials, (1 - shares) * trials + 1, expected), 1.0)

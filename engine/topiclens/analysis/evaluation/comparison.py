"""How far a model's accuracy can be trusted: its spread over folds, and its difference from another model."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.intervals import t_margin
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.counts import per_document


def _tally(corpus: Corpus, predicted: Ints) -> tuple[Ints, Ints]:
    """For each document: the labelled sentences that are predicted right, and all its labelled sentences."""
    labelled = corpus.labels != UNLABELLED
    return per_document(corpus, labelled & (predicted == corpus.labels)), per_document(corpus, labelled)


def fold_accuracies(corpus: Corpus, predicted: Ints, fold_of: Ints) -> Floats:
    """`fold_of` is the fold of each sentence."""
    labelled = corpus.labels != UNLABELLED
    right, sizes = np.bincount(fold_of, labelled & (predicted == corpus.labels)), np.bincount(fold_of, labelled)
    return np.asarray(right[sizes > 0] / sizes[sizes > 0])


def spread(accuracies: Floats) -> float:
    """The sample standard deviation."""
    return float(accuracies.std(ddof=1)) if len(accuracies) > 1 else 0.0


def tie_share(corpus: Corpus, is_tie: Bools) -> float:
    """Among the labelled sentences, as accuracy is."""
    return float(is_tie[corpus.labels != UNLABELLED].mean())


class PairedDifference(NamedTuple):
    """One model's accuracy less another's, with the ends of its confidence interval."""

    difference: float
    low: float
    high: float
    better: int
    """Documents in which the first model gets more sentences right."""
    worse: int
    documents: int

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def paired_difference(corpus: Corpus, first: Ints, second: Ints, groups: Ints | None = None) -> PairedDifference:
    """The interval treats documents as the sample, because the sentences of one go right and wrong together.

    If the first model gets g_d more of the n_d sentences of document d right, the difference is Δ = Σ g_d / Σ n_d.
    Its variance over D documents is D / (D − 1) · Σ (g_d − Δ n_d)² / (Σ n_d)², with Student's t on D − 1 degrees.
    Documents with the same number in `groups` are near copies, and count as one.
    """
    (right, sizes), (others_right, _) = _tally(corpus, first), _tally(corpus, second)
    gains = right - others_right
    tallies = int(np.sum(gains > 0)), int(np.sum(gains < 0)), int(np.count_nonzero(sizes))
    if groups is not None:
        gains, sizes = (np.bincount(groups, counts).astype(np.int64) for counts in (gains, sizes))
    gains, sizes = gains[sizes > 0], sizes[sizes > 0]
    documents, difference = len(sizes), float(gains.sum() / max(sizes.sum(), 1))
    margin = 2.0  # one document rules nothing out
    if documents > 1:
        error = np.sqrt(documents / (documents - 1) * np.sum((gains - difference * sizes) ** 2)) / sizes.sum()
        margin = t_margin(error, documents - 1)
    low, high = max(difference - margin, -1.0), min(difference + margin, 1.0)
    return PairedDifference(difference, low, high, *tallies)

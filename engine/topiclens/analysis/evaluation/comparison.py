"""How far a model's accuracy can be trusted: its spread over folds, and its difference from another model."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.evaluation.metrics import share
from topiclens.analysis.intervals import t_margin
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import Difference, differ, shared_topics
from topiclens.corpus.counts import per_document


def _tally(gold: Annotations, predicted: Annotations) -> tuple[Ints, Ints]:
    """What each sentence adds above and below the line of micro-F1: twice the shared topics, and both sides' topics."""
    if gold.is_plain and predicted.is_plain:
        return 2 * (gold.is_labelled & (gold.main == predicted.main)), 2 * gold.is_labelled
    shared = np.bincount(gold.sentences[shared_topics(gold, predicted)[0]], minlength=len(gold))
    return 2 * shared, (gold.sizes + predicted.sizes) * gold.is_labelled


def fold_accuracies(corpus: Corpus, predicted: Annotations, fold_of: Ints) -> Floats:
    """`fold_of` is the fold of each sentence."""
    gold = corpus.annotations
    is_right = gold.is_labelled & ~differ(gold, predicted, Difference.TOPICS | Difference.LABELLED)
    return _by_fold(fold_of, is_right, gold.is_labelled)


def fold_micro_f1s(corpus: Corpus, predicted: Annotations, fold_of: Ints) -> Floats:
    return _by_fold(fold_of, *_tally(corpus.annotations, predicted))


def _by_fold(fold_of: Ints, parts: Ints | Bools, wholes: Ints | Bools) -> Floats:
    right, sizes = np.bincount(fold_of, parts), np.bincount(fold_of, wholes)
    return np.asarray(right[sizes > 0] / sizes[sizes > 0])


def spread(accuracies: Floats) -> float:
    """The sample standard deviation."""
    return float(accuracies.std(ddof=1)) if len(accuracies) > 1 else 0.0


def tie_share(corpus: Corpus, is_tie: Bools) -> float:
    """Among the labelled sentences, as accuracy is."""
    return float(is_tie[corpus.annotations.is_labelled].mean())


class PairedDifference(NamedTuple):
    """One model's micro-F1 less another's, with its interval. With one topic a sentence, that is accuracy."""

    difference: float
    low: float
    high: float
    better: int
    """Documents in which the first model scores higher."""
    worse: int
    documents: int

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def paired_difference(
    corpus: Corpus, first: Annotations, second: Annotations, groups: Ints | None = None
) -> PairedDifference:
    """The interval treats documents as the sample, because the sentences of one go right and wrong together.

    A score is a ratio F = Σ a_d / Σ n_d over documents, in which document d has the residual (a_d − F n_d) / Σ n_d.
    If the two models' residuals differ by r_d, the variance of the difference over D documents is D / (D − 1) · Σ r_d²,
    with Student's t on D − 1 degrees. Documents with the same number in `groups` are near copies, and count as one.
    """
    gold = corpus.annotations
    # Shape (models, documents).
    right, sizes = np.array(
        [[per_document(corpus, part) for part in _tally(gold, one)] for one in (first, second)]
    ).swapaxes(0, 1)
    labelled, gains = per_document(corpus, gold.is_labelled), np.subtract(*share(right, sizes))
    tallies = int(np.sum(gains > 0)), int(np.sum(gains < 0)), int(np.count_nonzero(labelled))
    if groups is not None:
        right, sizes = (np.array([np.bincount(groups, row) for row in counts]) for counts in (right, sizes))
        labelled = np.bincount(groups, labelled)
    totals = sizes.sum(axis=1, keepdims=True)
    scores = share(right.sum(axis=1, keepdims=True), totals)
    documents, difference = int(np.count_nonzero(labelled)), float(scores[0, 0] - scores[1, 0])
    margin = 2.0  # one document rules nothing out
    if documents > 1:
        residuals = np.subtract(*share(right - scores * sizes, totals))
        margin = t_margin(np.sqrt(documents / (documents - 1) * np.sum(residuals**2)), documents - 1)
    low, high = max(difference - margin, -1.0), min(difference + margin, 1.0)
    return PairedDifference(difference, low, high, *tallies)

"""Inner folds: parts of the training data that are held out, for the stacker and the detector to learn from."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Ints, run_starts
from topiclens.corpus import Corpus

_FOLDS = 5
_ENOUGH_LABELS, _ENOUGH_JUDGED = 2000, 4000  # held out
_FEWEST_LABELS = 10
_FEWEST_DOCUMENTS = 10
_LONGEST_STRETCH = 30
_NEGLIGIBLE = 0.03  # a model that lacks so small a share of the labels is not trained again


class InnerFolds(NamedTuple):
    starts: Ints
    """Offsets of the units that are held out whole: documents, or stretches of them where they are few."""
    units: list[Ints]
    """Those of each fold."""
    is_final: bool
    """Whether what the only fold trains is good enough to keep."""


def plan_inner_folds(corpus: Corpus, is_labelled: Bools, is_judged: Bools) -> InnerFolds:
    """A small corpus is cross-validated in full. A large one holds out just enough, judged sentences first."""
    starts, total = corpus.starts, int(is_labelled.sum())
    if total < _FEWEST_LABELS:
        return InnerFolds(starts, [], False)
    by_document = np.add.reduceat(is_labelled, starts[:-1], dtype=np.int64)
    if np.count_nonzero(by_document) < _FEWEST_DOCUMENTS or by_document.max() > total / 2:
        length = np.clip(total // (_FOLDS * _FOLDS), 1, _LONGEST_STRETCH)
        starts = run_starts(np.maximum(np.cumsum(is_labelled) - 1, 0) // length, starts)
    labels, judged = (np.add.reduceat(one, starts[:-1], dtype=np.int64) for one in (is_labelled, is_judged))
    order = np.random.default_rng(0).permutation(np.flatnonzero(labels))
    order = order[np.argsort(judged[order] == 0, kind="stable")]
    labels_before, judged_before = (np.cumsum(one[order]) - one[order] for one in (labels, judged))
    order = order[(labels_before < _ENOUGH_LABELS) | (judged_before < min(_ENOUGH_JUDGED, judged.sum()))]
    share = labels[order].sum() / total
    count = min(int(np.ceil(share * _FOLDS - 1e-9)), len(order))
    units = [np.sort(order[fold::count]) for fold in range(count)]
    return InnerFolds(starts, units, share <= _NEGLIGIBLE and not judged.any())

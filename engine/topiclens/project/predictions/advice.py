"""The one adviser: which annotation a reviewer is offered for a labelled sentence.

It is the audit's, and never the model's: the most accurate model has learned the annotators' habits. The audit has no
opinion of a sentence without a label, and only there does the reader offer what the model predicts.
"""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.suspicion import Kind, Suspicion
from topiclens.arrays import Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import Difference, differ
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse


class Advice(NamedTuple):
    """The advice is the edit that leads from `judged` to `offered`. Sentences may have changed since."""

    judged: Annotations
    offered: Annotations


def advised(suspicion: Suspicion, judged: Annotations) -> Annotations:
    """What was `judged`, and for each suspect with one topic swapped, taken away or added."""
    suspects = np.flatnonzero(suspicion.suspect)
    if judged.is_plain and (suspicion.kind[suspects] == Kind.WRONG).all():
        return Annotations.of_labels(np.where(suspicion.suspect, suspicion.suggested, judged.main))
    return judged.replaced({at: suspicion.mended(at, judged[at]) for at in suspects.tolist()})


def advice(in_use: PredictionsInUse) -> Advice | None:
    """`advised` at this training. None until the audit is there: nothing is offered meanwhile."""
    return None if in_use.suspicion() is None else _at_training(in_use.of_training())


@remembered
def _at_training(in_use: PredictionsInUse) -> Advice:
    suspicion, judged = in_use.suspicion(), in_use.trained_corpus.annotations
    assert suspicion is not None
    return Advice(judged, advised(suspicion, judged))


def doubted(in_use: PredictionsInUse, annotations: Annotations) -> Ints | None:
    """For each sentence, 1 if the audit's edit is still to be made in `annotations`, and else 0."""
    if (found := advice(in_use)) is None or (suspicion := in_use.suspicion()) is None:
        return None
    is_open = differ(found.offered, found.judged, Difference.TOPICS)
    for at in np.flatnonzero(is_open & differ(annotations, found.judged, Difference.TOPICS)).tolist():
        is_open[at] = suspicion.mended(at, annotations[at]) != annotations[at]
    return is_open.astype(np.int64)

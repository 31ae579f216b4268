"""The one adviser: which annotation a reviewer is offered for a labelled sentence.

It is the audit's, and never the model's: the most accurate model has learned the annotators' habits. The audit has no
opinion of a sentence without a label, and only there does the reader offer what the model predicts.
"""

import numpy as np

from topiclens.analysis.suspicion import Kind, Suspicion
from topiclens.arrays import Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import Difference, differ
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse


def advised(suspicion: Suspicion, judged: Annotations) -> Annotations:
    """What was `judged`, and for each suspect with one topic swapped, taken away or added."""
    suspects = np.flatnonzero(suspicion.suspect)
    if judged.is_plain and (suspicion.kind[suspects] == Kind.WRONG).all():
        return Annotations.of_labels(np.where(suspicion.suspect, suspicion.suggested, judged.main))
    return judged.replaced({at: suspicion.mended(at, judged[at]) for at in suspects.tolist()})


def advice(in_use: PredictionsInUse) -> Annotations | None:
    """`advised` at this training. None until the audit is there: nothing is offered meanwhile."""
    return None if in_use.suspicion() is None else _at_training(in_use.of_training())


@remembered
def _at_training(in_use: PredictionsInUse) -> Annotations:
    suspicion = in_use.suspicion()
    assert suspicion is not None
    return advised(suspicion, in_use.trained_corpus.annotations)


def doubted(in_use: PredictionsInUse, annotations: Annotations) -> Ints | None:
    """For each sentence, 1 if other topics than its own are offered, and else 0."""
    offered = advice(in_use)
    return None if offered is None else differ(offered, annotations, Difference.TOPICS).astype(np.int64)

"""The one adviser: which topic a reviewer is offered for a labelled sentence.

It is the audit's, and never the model's: the most accurate model has learned the annotators' habits. The audit has no
opinion of a sentence without a label, and only there does the reader offer what the model predicts.
"""

import numpy as np

from topiclens.analysis.suspicion import Suspicion
from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED
from topiclens.project.predictions.in_use import PredictionsInUse


def advised_topics(suspicion: Suspicion) -> Ints:
    """For each sentence: another topic if the audit doubts its label, else that label, which may be none."""
    return np.where(suspicion.suspect, suspicion.suggested, suspicion.label)


def advice(in_use: PredictionsInUse) -> Ints | None:
    """`advised_topics` of this training. None until the audit is there: nothing is offered meanwhile."""
    suspicion = in_use.suspicion()
    return None if suspicion is None else advised_topics(suspicion)


def doubted(in_use: PredictionsInUse, labels: Ints) -> Ints | None:
    """For each sentence, 1 if a topic other than its label is offered, and else 0."""
    if (advised := advice(in_use)) is None:
        return None
    return np.asarray((advised != labels) & (advised != UNLABELLED) & (labels != UNLABELLED), dtype=np.int64)

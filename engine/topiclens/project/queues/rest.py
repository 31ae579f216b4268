"""The rest of a corpus that is being labelled: predictions for the sentences that are sure enough, and a queue."""

from typing import Any

import numpy as np

from topiclens.analysis.active_learning.guess import Guess
from topiclens.arrays import Ints
from topiclens.errors import TopicLensError
from topiclens.models.settings import FEWEST_TO_CALIBRATE
from topiclens.project.origins import LABELLING
from topiclens.project.predictions.guessing import open_sentences
from topiclens.project.project import Project
from topiclens.project.queues.contents import Queue, QueueItem
from topiclens.project.versions import store_predictions


def by_confidence(project: Project, guess: Guess) -> Ints:
    """How many open sentences have each confidence, from 0 to 100."""
    return np.bincount(guess.confidence[open_sentences(project)], minlength=101)


def has_probabilities(guess: Guess) -> bool:
    return guess.model.calibrated_at_ is not None


def predicted(project: Project) -> int:
    """How many sentences have a stored prediction that nobody has decided."""
    return int(np.count_nonzero(project.gold.has_status("predicted")))


def label_the_rest(project: Project, guess: Guess, least_confidence: int) -> None:
    """Store the guess for each open sentence that is this sure, in the place of earlier predictions. None is gold."""
    if not has_probabilities(guess):
        raise TopicLensError(f"Label at least {FEWEST_TO_CALIBRATE} sentences first, so that there are probabilities.")
    guessed, is_sure = project.gold.merges.annotations(guess.annotations).listed(), guess.confidence >= least_confidence
    probabilities = guess.probability.astype(float).round(4)
    made = {
        at: (one.topics, float(probabilities[at])) if is_sure[at] and (one := guessed[at]) else None
        for at in np.flatnonzero(open_sentences(project)).tolist()
    }
    store_predictions(project, made)


def withdraw_predictions(project: Project) -> None:
    store_predictions(project, dict.fromkeys(np.flatnonzero(project.gold.has_status("predicted")).tolist()))


def unsure_queue(project: Project, guess: Guess, least_confidence: int, **address: Any) -> Queue:
    """The open sentences that are less sure than that, the least sure first."""
    confidence = guess.confidence
    below = np.flatnonzero(open_sentences(project) & (confidence < least_confidence))
    below = below[np.argsort(confidence[below], kind="stable")].tolist()
    return Queue(
        LABELLING, [QueueItem(range(at, at + 1), f"The model is {confidence[at]}% sure.") for at in below], address
    )

"""The sentiment of each mention: its gold label, or else a guess. A guess is never gold."""

from dataclasses import replace

import numpy as np

from topiclens.analysis.active_learning.guess import Guess
from topiclens.analysis.sentiment.mentions import Mentions, gold_or_predicted
from topiclens.corpus.annotation import NO_SENTIMENT, Annotations
from topiclens.jobs.sentiment import SentimentWork
from topiclens.project.memo import remembered
from topiclens.project.predictions.guessing import latest_guess, shows_guess
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.switches import shows_sentiment
from topiclens.project.visibility import in_sight

_last_ready: dict[object, tuple[object, SentimentWork]] = {}


def mentions(project: Project, in_use: PredictionsInUse) -> Mentions | Pending:
    """Of the gold topics as they are now, and of predicted ones where a sentence is unlabelled.

    So it follows each decision at once, while the guesses hold still until the next training. Sentences that are set
    aside or withheld have none.
    """
    work = _work(project, in_use.of_training())
    if isinstance(work, Pending):
        return work
    if (found := work.mentions()) is None:
        return Pending(work.mentions_job(), work.mentions)
    return _as_of_now(project, work, found)


def guesses_to_show(project: Project, in_use: PredictionsInUse) -> Mentions | Pending | None:
    """`mentions` for the reader. None, and no work, unless the corpus shows sentiment and some is not labelled."""
    gold = project.corpus.annotations
    if not shows_sentiment(project) or (gold.is_labelled.all() and (gold.sentiments != NO_SENTIMENT).all()):
        return None
    return mentions(project, in_use)


def work_on_gold(in_use: PredictionsInUse) -> SentimentWork:
    """For the labels that the training saw, and no predicted topics."""
    return _work_on(in_use.of_training(), None, False)


def _work(project: Project, in_use: PredictionsInUse) -> SentimentWork | Pending:
    """It waits for predicted topics only if some sentence is unlabelled, and if they can be had."""
    if shows_guess(project, in_use):
        guess, coming = latest_guess(project)
        if guess is not None:
            return _newest_ready(project, _work_on(in_use, guess, False))
        if coming is not None:
            return coming
    if in_use.training.annotations.is_labelled.all():
        return work_on_gold(in_use)
    if in_use.predictions() is not None:
        return _work_on(in_use, None, True)
    job = in_use.results.job
    return work_on_gold(in_use) if job.status().needs_labels else Pending(job, in_use.predictions)


def _newest_ready(project: Project, work: SentimentWork) -> SentimentWork:
    """The guess is renewed every few labels. The last sentiments then stand in, so that nobody waits each time."""
    place, topics = (project.workspace.database.uid, project.id), project.imported.cache_key
    if work.mentions() is not None:
        _last_ready[place] = topics, work
        return work
    then, last = _last_ready.get(place, (None, work))
    stands_in = then == topics and last.mentions() is not None and work.mentions_job().ensure().state != "failed"
    return last if stands_in else work


@remembered
def _work_on(in_use: PredictionsInUse, guess: Guess | None, is_predicted: bool) -> SentimentWork:
    project, annotations = in_use.project, in_use.trained_corpus.annotations
    if guess is not None:
        annotations = project.gold.merges.annotations(gold_or_predicted(guess.corpus.annotations, guess.annotations))
    elif is_predicted and (predictions := in_use.predictions()):
        annotations = gold_or_predicted(annotations, predictions.annotations)
    return SentimentWork(project.workspace, project.ledger, in_use.training, annotations, project.corpus.topics)


@remembered
def _as_of_now(project: Project, work: SentimentWork, found: Mentions) -> Mentions:
    corpus = project.corpus
    is_shown = in_sight(project) & ~project.gold.has_status("set aside")
    return found.under(
        gold_or_predicted(corpus.annotations, _topics_only(work.annotations)).only(is_shown), corpus.texts
    )


def _topics_only(annotations: Annotations) -> Annotations:
    """A sentiment that was gold at the training, and has been taken back, is gold no more."""
    return replace(annotations, sentiments=np.full_like(annotations.sentiments, NO_SENTIMENT))

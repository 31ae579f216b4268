"""The sentiment of each mention: its gold label, or else a guess. A guess is never gold."""

from dataclasses import replace

from topiclens.analysis.active_learning.guess import Guess
from topiclens.analysis.sentiment.mentions import Mentions, gold_or_predicted
from topiclens.jobs.sentiment import SentimentWork
from topiclens.project.memo import remembered
from topiclens.project.predictions.guessing import latest_guess, shows_guess
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.visibility import in_sight


def mentions(project: Project, in_use: PredictionsInUse) -> Mentions | Pending:
    """Of the gold topics as they are now, and of predicted ones where a sentence is unlabelled.

    So it follows each decision at once, while the guesses hold still until the next training. Sentences that are set
    aside or withheld have none.
    """
    work = sentiment_work(project, in_use)
    if isinstance(work, Pending):
        return work
    if (found := work.mentions()) is None:
        return Pending(work.job(), work.mentions)
    return _as_of_now(project, work, found)


def sentiment_work(project: Project, in_use: PredictionsInUse) -> SentimentWork | Pending:
    """It waits for predicted topics only if some sentence is unlabelled."""
    own = in_use.of_training()
    if shows_guess(project, own):
        guess, coming = latest_guess(project)
        if guess is not None:
            return _work_on(own, guess)
        if coming is not None:
            return coming
    if _needs_topics(own) and own.predictions() is None:
        return Pending(own.results.job, own.predictions)
    return _work_on(own, None)


def _needs_topics(in_use: PredictionsInUse) -> bool:
    return not in_use.training.annotations.is_labelled.all()


@remembered
def _work_on(in_use: PredictionsInUse, guess: Guess | None) -> SentimentWork:
    project = in_use.project
    if guess is not None:
        annotations = project.gold.merges.annotations(gold_or_predicted(guess.corpus.annotations, guess.annotations))
    elif _needs_topics(in_use) and (predictions := in_use.predictions()):
        annotations = gold_or_predicted(in_use.trained_corpus.annotations, predictions.annotations)
    else:
        annotations = in_use.trained_corpus.annotations
    return SentimentWork(project.workspace, project.ledger, in_use.training, annotations, project.corpus.topics)


@remembered
def _as_of_now(project: Project, work: SentimentWork, found: Mentions) -> Mentions:
    corpus = project.corpus
    topics_only = replace(work.annotations, sentiments=work.annotations.sentiments * 0 - 1)
    is_shown = in_sight(project) & ~project.gold.has_status("set aside")
    return found.under(gold_or_predicted(corpus.annotations, topics_only).only(is_shown), corpus.texts)

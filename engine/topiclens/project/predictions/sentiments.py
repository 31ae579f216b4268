"""The sentiment of each mention: its gold label, or else a guess. A guess is never gold."""

from collections.abc import Sequence

from topiclens.analysis.active_learning.guess import Guess
from topiclens.analysis.sentence_predictions import SentencePrediction
from topiclens.analysis.sentiment.mentions import (
    Mentions,
    find_mentions,
    gold_or_predicted,
    stored_predictions,
    topics_only,
)
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, Annotations
from topiclens.corpus.records import SET_ASIDE
from topiclens.jobs.sentiment import SentimentWork
from topiclens.models.base import Model
from topiclens.project.memo import remembered
from topiclens.project.predictions.guessing import has_topics, latest_guess, shows_guess
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Imported, Project
from topiclens.project.switches import shows_sentiment
from topiclens.project.visibility import in_sight

_last_ready: dict[object, tuple[object, SentimentWork]] = {}


def mentions(project: Project, in_use: PredictionsInUse, needs_topics: bool = True) -> Mentions | Pending:
    """Of the gold topics as they are now, and where a sentence is unlabelled, of its stored or predicted ones.

    So it follows each decision at once, while the guesses hold still until the next training. Sentences that are set
    aside or withheld have none. Unless it `needs_topics`, it does not wait for a model to predict them.
    """
    work = _work(project, in_use.of_training())
    if isinstance(work, Pending):
        if needs_topics:
            return work
        work = work_on_gold(in_use)
    if (found := work.mentions()) is None:
        return Pending(work.mentions_job(), work.mentions)
    return _as_of_now(project, work, found)


def guesses_to_show(project: Project, in_use: PredictionsInUse) -> Mentions | Pending | None:
    """`mentions` for the reader. None, and no work, unless the corpus shows sentiment and some is not labelled."""
    gold = project.corpus.annotations
    if not shows_sentiment(project) or (gold.is_labelled.all() and (gold.sentiments != NO_SENTIMENT).all()):
        return None
    return mentions(project, in_use)


def guesses_for_text(
    project: Project, model: Model, texts: Sequence[str], readings: Sequence[SentencePrediction]
) -> Mentions | None:
    """For sentences from outside the corpus, and each topic that `model` has read in them at any α."""
    found = [[topic for at in range(len(one.outcomes)) for topic in one.topics_of(at)] for one in readings]
    if not (shows_sentiment(project) and any(found)):
        return None
    corpus = Corpus.from_documents([{"sentences": [{"text": text} for text in texts]}])
    annotations = Annotations.of(Annotation(tuple(dict.fromkeys(topics))) for topics in found)
    corpus = corpus.with_annotations(annotations, project.corpus.topics)
    return find_mentions(corpus, annotations, encoder=model.encoder_, taught=model)


@remembered
def stored(imported: Imported) -> Annotations:
    """The predictions that the file holds, in today's topics."""
    ledger = imported.ledger
    return imported.gold.merges.annotations(stored_predictions(ledger.source, ledger.version.topic_numbers))


def work_on_gold(in_use: PredictionsInUse) -> SentimentWork:
    """For the labels that the training saw, and no predicted topics."""
    return _work_on(in_use.of_training(), None, None)


def _work(project: Project, in_use: PredictionsInUse) -> SentimentWork | Pending:
    """It waits for predicted topics only if some sentence has no others, and if they can be had."""
    is_known = in_use.training.annotations.is_labelled | stored(project.imported).is_labelled
    if (is_known | project.gold.has_status(SET_ASIDE)).all() or not has_topics(project):
        return _work_on(in_use, None, False)
    if shows_guess(project, in_use):
        guess, coming = latest_guess(project)
        if guess is not None:
            return _newest_ready(project, _work_on(in_use, guess, False))
        if coming is not None:
            return coming
    if in_use.predictions() is not None:
        return _work_on(in_use, None, True)
    job = in_use.results.job
    return _work_on(in_use, None, False) if job.status().needs_labels else Pending(job, in_use.predictions)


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
def _work_on(in_use: PredictionsInUse, guess: Guess | None, is_predicted: bool | None) -> SentimentWork:
    """If `is_predicted` is None, stored predictions are left out too."""
    project, annotations = in_use.project, in_use.trained_corpus.annotations
    if guess is not None:
        annotations = project.gold.merges.annotations(guess.corpus.annotations)
    if is_predicted is not None:
        annotations = gold_or_predicted(annotations, topics_only(stored(project.imported)))
    if guess is not None:
        annotations = gold_or_predicted(annotations, project.gold.merges.annotations(guess.annotations))
    elif is_predicted and (predictions := in_use.predictions()):
        annotations = gold_or_predicted(annotations, predictions.annotations)
    return SentimentWork(project.workspace, project.ledger, in_use.training, annotations, project.corpus.topics)


@remembered
def _as_of_now(project: Project, work: SentimentWork, found: Mentions) -> Mentions:
    corpus = project.corpus
    is_shown = in_sight(project) & ~project.gold.has_status(SET_ASIDE)
    # A sentiment that was gold at the training, and has been taken back, is gold no more.
    now = gold_or_predicted(corpus.annotations, topics_only(work.annotations)).only(is_shown)
    return found.under(now, corpus.texts).keeping(stored(project.imported).only(~corpus.annotations.is_labelled))

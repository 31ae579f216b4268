"""What the story of the paper's method shows of a corpus."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from topiclens.analysis.audit import find_habits, rank_openings
from topiclens.analysis.audit.habits import Habit
from topiclens.analysis.evaluation.metrics import first_choice_accuracy
from topiclens.analysis.evaluation.sweep import Sweep
from topiclens.analysis.sentence_predictions import document_of_texts
from topiclens.analysis.story.showcase import SentenceContext, clearest_sentence
from topiclens.analysis.story.walkthrough import Walkthrough, walk_through
from topiclens.analysis.topics.pairs import opening_pair
from topiclens.analysis.topics.passages import Place
from topiclens.arrays import Ints
from topiclens.errors import TopicLensError
from topiclens.jobs.document_predictions import held_out_context
from topiclens.jobs.job import Job
from topiclens.jobs.results import Results
from topiclens.models.base import Model
from topiclens.models.settings import PAPER_ALPHA
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.project import Project
from topiclens.project.visibility import corpus_in_sight, is_withheld

PAPER_MODEL = "me-hmm"
BASELINE = "maxent"

_TELLING_SHARE = 0.25
_LOST = "A model is missing from the cache. Reload the page to train it again."


class Suspects(NamedTuple):
    """Two topics to look at in the audit. If either has a habit, it is the first."""

    pair: tuple[int, int]
    habit: Habit | None
    openings: int
    """The documents that the first opens, if that is part of its habit."""
    like_other: list[int]
    """The first sentences of those openings that read more like the second, the clearest first."""

    @property
    def is_telling(self) -> bool:
        """Whether more of the openings read like the second topic than a few slips would explain."""
        return len(self.like_other) > _TELLING_SHARE * self.openings


def paper_predictions(project: Project) -> PredictionsInUse:
    """The paper's model at the latest training, whichever model the other pages use."""
    return PredictionsInUse(project, latest_trainings(project)[0], PAPER_MODEL)


def accuracy(project: Project, in_use: PredictionsInUse, model: str, step: int = 0) -> float | None:
    """Of a model's first choice, which is all that the paper's models give. None until it is trained."""
    predictions = in_use.results_of(model).predictions(step)
    return first_choice_accuracy(corpus_in_sight(project).annotations, predictions.topics) if predictions else None


def needs(in_use: PredictionsInUse) -> list[tuple[Job, Callable[[], object]]]:
    """The work that the story waits for, in order, each with what it must have made."""
    own, baseline = in_use.results, in_use.results_of(BASELINE)
    return [(own.job, own.whole_model), (own.job, lambda: own.sweep("posterior")), (baseline.job, baseline.predictions)]


def is_ready(in_use: PredictionsInUse) -> bool:
    return all(needed() is not None for _, needed in needs(in_use))


def chosen_passage(project: Project, in_use: PredictionsInUse) -> tuple[int, Walkthrough | None]:
    """A sentence, and its reading by the model that never saw it. It holds still until the next training."""
    return _chosen_passage(in_use.results, in_use.trained_corpus.labels)


@remembered
def _chosen_passage(results: Results, labels: Ints) -> tuple[int, Walkthrough | None]:
    sentence = clearest_change(results, labels)
    return sentence, walk_through(_held_out(results, sentence))


@remembered
def clearest_change(results: Results, labels: Ints) -> int:
    """It takes no project, so that the demo's visitors share what was prepared for them."""
    if (predictions := results.predictions()) is None:
        raise TopicLensError(_LOST)
    corpus = results.gold.corpus.with_annotations(results.gold.merges.annotations(results.training.annotations))
    return clearest_sentence(corpus.with_labels(labels), predictions, partial(_held_out, results))


def _held_out(results: Results, sentence: int) -> SentenceContext:
    return _context(results, *held_out_context(results, results.gold.corpus, sentence))


@remembered
def pasted_passage(project: Project, in_use: PredictionsInUse, texts: Sequence[str]) -> Walkthrough | None:
    """The clearest sentence of a text, as read by the model that saw the whole corpus."""
    context, document = _context(in_use.results, in_use.results.whole_model(), list(texts), 0), document_of_texts(texts)
    sweep = Sweep.empty(1, len(texts))
    sweep.fill(context.model, document, np.array([0]), [PAPER_ALPHA], "posterior")
    place = clearest_sentence(document, sweep.at(0), lambda at: context._replace(place=at))
    return walk_through(context._replace(place=place))


def suspects(project: Project, in_use: PredictionsInUse) -> Suspects | None:
    """The paper's two topics, or else the two that its model confuses most. None without two topics."""
    return _suspects(project, in_use.results)


@remembered
def _suspects(project: Project, results: Results) -> Suspects | None:
    corpus, predictions = project.corpus, results.predictions()
    if (pair := opening_pair(corpus, predictions.topics if predictions else None)) is None:
        return None
    for first, second in (pair, pair[::-1]):
        for habit in find_habits(corpus, first):
            openings = rank_openings(corpus, first, second) if Place.OPENING in habit.places else []
            like_other = [one.start for one in openings if one.score > 0.5 and not is_withheld(project, one.start)]
            return Suspects((first, second), habit, len(openings), like_other)
    return Suspects(pair, None, 0, [])


def _context(results: Results, model: Model | None, texts: list[str], place: int) -> SentenceContext:
    if model is None:
        raise TopicLensError(_LOST)
    into: Ints = results.gold.merges.labels(np.arange(len(model.topics_)))
    return SentenceContext(model, texts, place, into)

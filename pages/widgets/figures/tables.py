"""What the engine computes for the charts, kept until the labels or the predictions change."""

from topiclens.analysis.evaluation.confusion import scores_by_step
from topiclens.analysis.evaluation.metrics import Scores
from topiclens.analysis.topics.vocabulary import TopicWords
from topiclens.jobs.results import Results
from topiclens.models.settings import ALPHAS, Decoder
from topiclens.project import Project
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import corpus_in_sight


def headline(project: Project) -> str:
    """The name of `Scores.micro_f1`, which with one topic a sentence is the accuracy."""
    return "Micro-F1" if project.corpus.allows_several else "Accuracy"


def step_scores(project: Project, in_use: PredictionsInUse, results: Results) -> list[Scores | None]:
    """At each step of α; None where the worker has not got to yet. A model that is not sequential repeats its one."""
    return _step_scores(project, results, in_use.decoder)


@remembered
def _step_scores(project: Project, results: Results, decoder: Decoder) -> list[Scores | None]:
    predictions = [results.predictions(step, decoder) for step in range(len(ALPHAS) if results.sequential else 1)]
    predicted = [one.annotations if one else None for one in predictions]
    scores = scores_by_step(corpus_in_sight(project).annotations, predicted, len(project.corpus.topics))
    return scores if results.sequential else scores * len(ALPHAS)


def changes_by_step(project: Project, in_use: PredictionsInUse) -> tuple[list[int], list[int]]:
    """The changes inside sentences and the boundary shifts at each step of α. Empty until they are known."""
    return _changes_by_step(in_use.results, in_use.decoder)


@remembered
def _changes_by_step(results: Results, decoder: Decoder) -> tuple[list[int], list[int]]:
    if not results.sequential or (sweep := results.sweep(decoder)) is None:
        return [], []
    return sweep.changes.sum(axis=1).tolist(), sweep.shifts.sum(axis=1).tolist()


@remembered
def topic_words(project: Project) -> TopicWords:
    return TopicWords.of(project.tokenised())

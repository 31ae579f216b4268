"""What the engine computes for the charts, kept until the labels or the predictions change."""

from collections.abc import Hashable

from topiclens.analysis.evaluation.confusion import scores_by_step
from topiclens.analysis.evaluation.metrics import Scores
from topiclens.analysis.topics.vocabulary import TopicWords
from topiclens.jobs.results import Results
from topiclens.models.settings import ALPHAS
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse


def results_key(in_use: PredictionsInUse, results: Results) -> Hashable:
    """A job's folder names its training, its model and the model's options."""
    return str(results.job.folder), in_use.decoder


def step_scores(project: Project, in_use: PredictionsInUse, results: Results) -> list[Scores | None]:
    """At each step of α; None where the worker has not got to yet. A model that is not sequential repeats its one."""
    predictions = [
        results.predictions(step, in_use.decoder) for step in range(len(ALPHAS) if results.sequential else 1)
    ]
    topics = [one.topics if one else None for one in predictions]
    key = "scores", results_key(in_use, results), [one is None for one in topics].count(True)
    scores = project.remembered(key, lambda: scores_by_step(project.corpus.labels, topics, len(project.corpus.topics)))
    return scores if results.sequential else scores * len(ALPHAS)


def changes_by_step(project: Project, in_use: PredictionsInUse) -> tuple[list[int], list[int]]:
    """The changes inside sentences and the boundary shifts at each step of α. Empty until they are known."""
    if not in_use.results.sequential or (sweep := in_use.results.sweep(in_use.decoder)) is None:
        return [], []
    key = "changes", results_key(in_use, in_use.results)
    return project.remembered(key, lambda: (sweep.changes.sum(axis=1).tolist(), sweep.shifts.sum(axis=1).tolist()))


def topic_words(project: Project) -> TopicWords:
    return project.remembered("words", lambda: TopicWords.of(project.tokenised()))

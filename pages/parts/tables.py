"""What the engine computes for the charts, kept until the labels or the predictions change."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from pages.parts.view import View
from topiclens.analysis.confusion import scores_by_step
from topiclens.analysis.metrics import Scores
from topiclens.analysis.vocabulary import TopicWords
from topiclens.jobs.results import Results
from topiclens.models.settings import ALPHAS

_Table = TypeVar("_Table")


def remembered(view: View, key: Hashable, compute: Callable[[], _Table]) -> _Table:
    """`compute()`, once for each `key` and state of the gold labels. Visitors share it, so none may change it."""
    labels = view.visit.workspace.database.uid, view.ledger.version.id, view.gold.batch, view.shows_imported
    table: _Table = _kept(repr((labels, view.ledger.version.content_hash, key)), compute)
    return table


def while_trained(view: View, key: Hashable, compute: Callable[[], _Table]) -> _Table:
    """`compute()`, once for each `key` and training. Decisions do not change it, so a queue holds still."""
    table: _Table = _kept(
        repr((view.visit.workspace.database.uid, view.training.id, view.training.digest, key)), compute
    )
    return table


@st.cache_resource(max_entries=48, show_spinner=False)
def _kept(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


def results_key(view: View, results: Results) -> Hashable:
    """A job's folder names its training, its model and the model's options."""
    return str(results.job.folder), view.decoder


def step_scores(view: View, results: Results) -> list[Scores | None]:
    """At each step of α; None where the worker has not got to yet. A model that is not sequential repeats its one."""
    predictions = [results.predictions(step, view.decoder) for step in range(len(ALPHAS) if results.sequential else 1)]
    topics = [one.topics if one else None for one in predictions]
    key = "scores", results_key(view, results), [one is None for one in topics].count(True)
    scores = remembered(view, key, lambda: scores_by_step(view.corpus.labels, topics, len(view.corpus.topics)))
    return scores if results.sequential else scores * len(ALPHAS)


def changes_by_step(view: View) -> tuple[list[int], list[int]]:
    """The changes inside sentences and the boundary shifts at each step of α. Empty until they are known."""
    if not view.results.sequential or (sweep := view.results.sweep(view.decoder)) is None:
        return [], []
    key = "changes", results_key(view, view.results)
    return remembered(view, key, lambda: (sweep.changes.sum(axis=1).tolist(), sweep.shifts.sum(axis=1).tolist()))


def topic_words(view: View) -> TopicWords:
    return remembered(view, "words", lambda: TopicWords.of(view.tokenised()))

"""Accuracy, precision, recall and F1 of several models side by side: overall, and by topic."""

from collections.abc import Sequence

import numpy as np

from pages.parts import components, tables
from pages.parts.section import section
from pages.parts.text import alpha_text
from pages.parts.view import View
from topiclens.analysis.metrics import Scores
from topiclens.models.registry import MODELS

BASELINE = "maxent"


def overall(scores: Scores) -> list[float]:
    return [scores.accuracy, scores.precision, scores.recall, scores.f1]


def scores_section(view: View, models: Sequence[str]) -> None:
    """The first of `models` is the one under study. Another shows dots until its results arrive."""
    scored = {model: tables.step_scores(view, view.results_of(model))[view.step] for model in models}
    if (first := scored[models[0]]) is None:
        return
    topics, described = np.flatnonzero(first.support).tolist(), components.topics_data(view)
    at = f" at α = {alpha_text(view.alpha)}" if view.results.sequential else ""
    section("Scores", f"How well each topic is found{at}, in per cent; overall scores weigh topics by their sentences.")
    data = {
        "topics": [{**described[topic], "sentences": int(first.support[topic])} for topic in topics],
        "models": [
            {
                "title": MODELS[model].title,
                "overall": scores and overall(scores),
                "byTopic": scores and _by_topic(scores, topics),
            }
            for model, scores in scored.items()
        ],
    }
    components.show("scores", data)


def _by_topic(scores: Scores, topics: list[int]) -> list[list[float]]:
    table = np.column_stack([scores.topic_precision, scores.topic_recall, scores.topic_f1])
    return list(table[topics].tolist())

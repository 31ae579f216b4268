"""The model's transitions under the α slider, and the places in the corpus behind a cell."""

from typing import Any

import numpy as np

from pages.widgets import components
from pages.widgets.figures import tables
from pages.widgets.figures.heatmap import (
    Cell,
    cell_heading,
    chosen_cell,
    crop,
    heatmap,
    map_and_panel,
    note_left_out,
    shown_topics,
)
from pages.widgets.section import section
from pages.widgets.sentence_list import sentence_list
from pages.widgets.text import counted
from topiclens.arrays import Floats
from topiclens.corpus.counts import sentence_counts, sentences_after
from topiclens.jobs.results import Results
from topiclens.models.paper.transitions import count_sentence_transitions
from topiclens.models.registry import MODELS
from topiclens.models.settings import ALPHAS
from topiclens.project import Project
from topiclens.project.labels.topic_styles import chart_order
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import corpus_in_sight

_QUOTED = 110  # characters of the sentence before


def transitions_section(project: Project, in_use: PredictionsInUse) -> None:
    if (model := in_use.results.whole_model()) is None:
        return
    if model.transitions(in_use.alpha) is None:
        section("Transitions", f"{MODELS[in_use.model].title} has none: it gives no probability for the next topic.")
        return
    corpus = project.corpus
    sizes = sentence_counts(corpus) * np.isin(np.arange(len(corpus.topics)), model.classes_)
    if len(topics := chart_order(project, shown_topics(sizes))) < 2:
        return
    steps = _steps(in_use.results, topics)
    cell = chosen_cell(
        "transitions", topics, count_sentence_transitions(corpus.labels, corpus.starts, len(corpus.topics))
    )
    left, right = map_and_panel("transitions", topics)
    with left:
        section(
            "Transitions", "Which topic the model expects next, in per cent. Click a cell to see where that happens."
        )
        alpha, changes = components.alpha_data(in_use), tables.changes_by_step(project, in_use)[0]
        heatmap(
            project,
            "transitions",
            topics,
            cell,
            steps=steps,
            alpha=alpha,
            changes=changes,
            unit=MODELS[in_use.model].step,
        )
        note_left_out(sizes)
    with right:
        _places(project, cell)


@remembered
def _steps(results: Results, topics: list[int]) -> list[dict[str, Any]]:
    matrices = map(model.transitions, ALPHAS) if (model := results.whole_model()) else ()
    return [_step_data(matrix, topics) for matrix in matrices if matrix is not None]


def _step_data(matrix: Floats, topics: list[int]) -> dict[str, Any]:
    def short(values: Floats) -> list[float]:
        return [float(f"{value:.4g}") for value in values]

    leaving = (matrix - np.diag(matrix.diagonal())).sum(axis=1)
    return {"cells": [short(row) for row in crop(matrix, topics)], "totals": short(leaving[topics])}


def _places(project: Project, cell: Cell) -> None:
    def before(sentence: int) -> str:
        text = project.corpus.texts[sentence - 1]
        return f"After: {'…' * (len(text) > _QUOTED)}{text[-_QUOTED:]}"

    sentences = sentences_after(corpus_in_sight(project), *cell)
    title = f"{counted(len(sentences), 'time')} in the gold labels"
    cell_heading(project, "transitions", cell, title, ("From", "To"))
    sentence_list(project, sentences, f"after-{project.id}-{cell[0]}-{cell[1]}", before, labelled=False)

"""The confusion matrix under the α slider, and the sentences of the chosen cell."""

from typing import Any

from pages.sections.evaluate.scores import BASELINE, overall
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
from topiclens.analysis.evaluation.confusion import cell_sentences, involvement
from topiclens.analysis.evaluation.metrics import Scores
from topiclens.models.registry import MODELS
from topiclens.models.settings import alpha_text
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse


def confusion_section(project: Project, in_use: PredictionsInUse) -> None:
    steps = tables.step_scores(project, in_use, in_use.results)
    if not (ready := [scores for scores in steps if scores]):
        return
    sizes, now = involvement(ready), steps[in_use.step]
    if not (topics := shown_topics(sizes)):
        return
    cell = chosen_cell("confusion", topics, now.confusion) if now else None
    baseline = (
        None
        if in_use.model == BASELINE
        else tables.step_scores(project, in_use, in_use.results_of(BASELINE))[in_use.step]
    )
    left, right = map_and_panel("confusion", topics)
    with left:
        section(
            "Confusion matrix",
            "Gold labels against the predictions of a model that never saw them. Click a cell to read its sentences.",
        )
        heatmap(
            project,
            "confusion",
            topics,
            cell,
            alpha=components.alpha_data(in_use),
            changes=tables.changes_by_step(project, in_use)[0],
            steps=[_step_data(scores, topics) for scores in (steps if in_use.results.sequential else steps[:1])],
            baseline=baseline and {"title": MODELS[BASELINE].title, "scores": overall(baseline)},
        )
        note_left_out(sizes)
    if cell:
        with right:
            _sentences(project, in_use, cell)


def _step_data(scores: Scores | None, topics: list[int]) -> dict[str, Any] | None:
    if scores is None:
        return None
    cells = crop(scores.confusion, topics).tolist()
    return {"cells": cells, "totals": scores.support[topics].tolist(), "scores": overall(scores)}


def _sentences(project: Project, in_use: PredictionsInUse, cell: Cell) -> None:
    if (predictions := in_use.predictions()) is None:
        return
    sentences = cell_sentences(project.corpus.annotations, predictions.annotations, *cell)
    title = counted(len(sentences), "sentence") + (f" at α = {alpha_text(in_use.alpha)}" * in_use.results.sequential)
    cell_heading(project, "confusion", cell, title, ("Gold label", "Predicted"))
    sentence_list(project, sentences, f"cell-{project.id}-{cell[0]}-{cell[1]}", labelled=False, parameter="page")

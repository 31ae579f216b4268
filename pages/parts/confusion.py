"""The confusion matrix under the α slider, and the sentences of the chosen cell."""

from typing import Any

from pages.parts import components, tables
from pages.parts.heatmap import (
    Cell,
    cell_heading,
    chosen_cell,
    crop,
    heatmap,
    map_and_panel,
    note_left_out,
    shown_topics,
)
from pages.parts.scores import BASELINE, overall
from pages.parts.section import section
from pages.parts.sentence_list import sentence_list
from pages.parts.text import alpha_text, counted
from pages.parts.view import View
from topiclens.analysis.confusion import cell_sentences, involvement
from topiclens.analysis.metrics import Scores
from topiclens.models.registry import MODELS


def confusion_section(view: View) -> None:
    steps = tables.step_scores(view, view.results)
    if not (ready := [scores for scores in steps if scores]):
        return
    sizes, now = involvement(ready), steps[view.step]
    if not (topics := shown_topics(sizes)):
        return
    cell = chosen_cell(view, "confusion", topics, now.confusion) if now else None
    baseline = None if view.model == BASELINE else tables.step_scores(view, view.results_of(BASELINE))[view.step]
    left, right = map_and_panel("confusion", topics)
    with left:
        section(
            "Confusion matrix",
            "Gold labels against the predictions of a model that never saw the document. "
            "Click a cell to read its sentences.",
        )
        heatmap(
            view,
            "confusion",
            topics,
            cell,
            alpha=components.alpha_data(view),
            changes=tables.changes_by_step(view)[0],
            steps=[_step_data(scores, topics) for scores in (steps if view.results.sequential else steps[:1])],
            baseline=baseline and {"title": MODELS[BASELINE].title, "scores": overall(baseline)},
        )
        note_left_out(sizes)
    if cell:
        with right:
            _sentences(view, cell)


def _step_data(scores: Scores | None, topics: list[int]) -> dict[str, Any] | None:
    if scores is None:
        return None
    cells = crop(scores.confusion, topics).tolist()
    return {"cells": cells, "totals": scores.support[topics].tolist(), "scores": overall(scores)}


def _sentences(view: View, cell: Cell) -> None:
    if (predictions := view.results.predictions(view.step, view.decoder)) is None:
        return
    sentences = cell_sentences(view.corpus.labels, predictions.topics, *cell)
    title = counted(len(sentences), "sentence") + (f" at α = {alpha_text(view.alpha)}" * view.results.sequential)
    cell_heading(view, "confusion", cell, title, ("Gold label", "Predicted"))
    sentence_list(view, sentences, f"cell-{view.stored.id}-{cell[0]}-{cell[1]}", labelled=False)

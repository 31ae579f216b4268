"""The confusion matrix under the α slider, and the sentences of the chosen cell."""

from functools import partial
from typing import Any

import streamlit as st

from pages.sections.evaluate.scores import BASELINE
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
    offer_more_topics,
    shown_topics,
    topics_of_sets,
)
from pages.widgets.section import section
from pages.widgets.sentence_list import sentence_list
from pages.widgets.text import counted
from topiclens.analysis.evaluation.confusion import cell_sentences, involvement
from topiclens.analysis.evaluation.metrics import Scores
from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import Annotations
from topiclens.models.registry import MODELS
from topiclens.models.settings import alpha_text
from topiclens.project import Project
from topiclens.project.labels.topic_styles import chart_order
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import corpus_in_sight, withheld
from topiclens.project.wording import label_name


def confusion_section(project: Project, in_use: PredictionsInUse) -> None:
    steps = tables.step_scores(project, in_use, in_use.results)
    if not (ready := [scores for scores in steps if scores]):
        return
    sizes, now = involvement(ready), steps[in_use.step]
    if not (topics := chart_order(project, shown_topics(sizes))):
        return
    if has_sets := project.corpus.allows_several:
        topics = [UNLABELLED, *topics_of_sets(project, "confusion", sizes)]
    cell = chosen_cell("confusion", topics, now.with_nothing) if now else None
    baseline = (
        None
        if in_use.model == BASELINE
        else tables.step_scores(project, in_use, in_use.results_of(BASELINE))[in_use.step]
    )
    left, right = map_and_panel("confusion", topics)
    with left:
        says = "Gold labels against the predictions of a model that never saw them. Click a cell to read its sentences."
        if has_sets:
            says = "Each gold topic against what was predicted in its place, out of fold. The column Nothing has the"
            says += " missed topics, and the row Nothing the extra ones. Click a cell to read its sentences."
        section("Confusion matrix", says)
        heatmap(
            project,
            "confusion",
            topics,
            cell,
            alpha=components.alpha_data(in_use),
            changes=tables.changes_by_step(project, in_use)[0],
            steps=[
                _step_data(scores, topics, has_sets) for scores in (steps if in_use.results.sequential else steps[:1])
            ],
            baseline=baseline and {"title": MODELS[BASELINE].title, "scores": _tiles(baseline, has_sets)},
            hasSets=has_sets,
        )
        if has_sets:
            offer_more_topics("confusion", sizes)
        else:
            note_left_out(sizes)
        if hidden := withheld(project):
            st.caption(f"This page leaves out the {counted(len(hidden), 'open sentence')} of your blind work.")
    if cell:
        with right:
            _sentences(project, in_use, cell)


def _tiles(scores: Scores, has_sets: bool) -> list[float]:
    """In the order of `MEASURES` or `SET_MEASURES` in `figures.js`."""
    if has_sets:
        return [scores.micro_f1, scores.micro_precision, scores.micro_recall, scores.macro_f1]
    return [scores.accuracy, scores.precision, scores.recall, scores.f1]


def _step_data(scores: Scores | None, topics: list[int], has_sets: bool) -> dict[str, Any] | None:
    if scores is None:
        return None
    table = scores.with_nothing
    cells, totals = crop(table, topics).tolist(), table.sum(axis=1)[topics].tolist()
    return {"cells": cells, "totals": totals, "scores": _tiles(scores, has_sets)}


def _sentences(project: Project, in_use: PredictionsInUse, cell: Cell) -> None:
    if (predictions := in_use.predictions()) is None:
        return
    sentences = cell_sentences(corpus_in_sight(project).annotations, predictions.annotations, *cell)
    title = counted(len(sentences), "sentence") + (f" at α = {alpha_text(in_use.alpha)}" * in_use.results.sequential)
    cell_heading(project, "confusion", cell, title, ("Gold label", "Predicted"))
    note = partial(_both_sets, project, predictions.annotations) if project.corpus.allows_several else None
    sentence_list(project, sentences, f"cell-{project.id}-{cell[0]}-{cell[1]}", note, labelled=False, parameter="page")


def _both_sets(project: Project, predicted: Annotations, sentence: int) -> str:
    gold, guess = (label_name(project.gold, one[sentence]) for one in (project.corpus.annotations, predicted))
    return f"Gold: {gold}. Predicted: {guess}."

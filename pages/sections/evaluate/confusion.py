"""The confusion matrix under the α slider, and the sentences of the chosen cell."""

from typing import Any

import streamlit as st

from pages.sections.evaluate.scores import BASELINE
from pages.server.cells import cell_data
from pages.widgets import components, url_state
from pages.widgets.figures import tables
from pages.widgets.figures.heatmap import (
    NOTHING,
    Cell,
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
from pages.widgets.text import counted
from topiclens.analysis.evaluation.confusion import involvement
from topiclens.analysis.evaluation.metrics import Scores
from topiclens.corpus import UNLABELLED
from topiclens.models.registry import MODELS
from topiclens.project import Project
from topiclens.project.labels.topic_styles import chart_order
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import withheld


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
        more = "The column Nothing has the missed topics, and the row Nothing the extra ones." if has_sets else None
        section("Confusion matrix", "Gold labels against the predictions. Click a cell to read its sentences.", more)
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
            heard=url_state.heard(),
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
    """The panel as the address has it. It answers clicks by itself, with the same `cell_data` from a route."""
    source = {"corpus": project.id, "showsImported": project.shows_imported, "training": in_use.training.id}
    data = {
        "answer": cell_data(in_use, cell, url_state.read_number("page") or 1),
        "source": {**source, "model": in_use.model, "decoder": in_use.decoder},
        "topics": [*components.topics_data(project), NOTHING],
        "alphas": components.alpha_data(in_use)["names"] if in_use.results.sequential else None,
        "link": url_state.link_to_page("review", {}),
        "heard": url_state.heard(),
    }
    components.show("cell", data, on=components.LINK_HANDLERS)

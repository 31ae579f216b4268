"""How well two sources agree, the matrix of their topics, and the sentences of the chosen part."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pages.sections.compare.choosing import chosen_sides
from pages.sections.compare.selecting import chosen_selection, described, parameters_of, select
from pages.sections.compare.tables import pairs_table, sentiment_table, slices_table, topics_table
from pages.widgets import bulk, components, url_state
from pages.widgets.figures.heatmap import (
    cell_heading,
    crop,
    heatmap,
    map_and_panel,
    note_left_out,
    offer_more_topics,
    shown_topics,
    topics_of_sets,
)
from pages.widgets.sentence_list import sentence_list
from pages.widgets.text import counted, plain
from topiclens.analysis.compare.differences import Comparison
from topiclens.corpus import UNLABELLED
from topiclens.project import Project, Right
from topiclens.project.compare.selection import ALL, Selection, selected
from topiclens.project.compare.sides import Sides
from topiclens.project.labels.topic_styles import chart_order
from topiclens.project.origins import BULK
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.team.sources import GOLD, brought
from topiclens.project.wording import label_name


def differences_purpose(project: Project) -> str:
    said = "See where two sets of labels differ. Click a cell to read its sentences."
    if project.reviewer.may(Right.MANAGE_CORPORA) and not brought(project):
        return f"{said} To compare with a vendor's or an expert's labels, upload them under **Sources**."
    return said


def differences_section(project: Project, in_use: PredictionsInUse) -> None:
    if (sides := chosen_sides(project, in_use)) is None:
        return
    if not (found := sides.comparison).sentences:
        st.info("No sentence has a label from both of these sources. Choose another.", icon=":material/info:")
        return
    bulk.undo_note(project, BULK)
    sizes = np.maximum(found.table.sum(axis=0), found.table.sum(axis=1))[:-1]
    if found.has_sets:
        topics = [UNLABELLED, *topics_of_sets(project, "sources", sizes)]
    else:
        topics = chart_order(project, shown_topics(sizes))
    if (selection := chosen_selection(project)) == ALL and found.pairs:
        selection = Selection(cell=found.pairs[0][:2])
    left, right = map_and_panel("sources", topics)
    with left:
        _matrix(project, sides, topics, selection)
        if found.has_sets:
            st.caption("A topic that only one side gives stands against the other's in its place, or against Nothing.")
            offer_more_topics("sources", sizes)
        else:
            note_left_out(sizes)
    with right:
        _panel(project, sides, selection)
    with left:
        pairs_table(project, sides)
        sentiment_table(sides)
        topics_table(project, sides)
        slices_table(project, sides)


def _matrix(project: Project, sides: Sides, topics: list[int], selection: Selection) -> None:
    table, titles = sides.comparison.table, [sides.ours.title, sides.theirs.title]
    step = {"cells": crop(table, topics).tolist(), "totals": table.sum(axis=1)[topics].tolist()}
    data: dict[str, Any] = {"steps": [step], "titles": titles, "unit": str(titles), "tiles": _tiles(sides.comparison)}
    heatmap(project, "sources", topics, selection.cell, **data)


def _tiles(found: Comparison) -> list[tuple[str, str, str]]:
    def kappa(of: Comparison) -> str:
        return "–" if of.kappa is None else f"{of.kappa:.3f}"

    n, felt = f"n = {found.sentences:,}", found.of_sentiment
    in_sentiment = f"{found.only_in_sentiment:,} in sentiment only" if felt.sentences else f"of {found.sentences:,}"
    return [
        ("Disagreements", f"{len(found.disagreements):,}", in_sentiment),
        ("Agreement", f"{found.agreement:.1%}", n),
        ("Kappa of sets" if found.has_sets else "Kappa", kappa(found), n),
        *[("Kappa of sentiment", kappa(felt), f"n = {counted(felt.sentences, 'topic')}")] * bool(felt.sentences),
    ]


def _panel(project: Project, sides: Sides, selection: Selection) -> None:
    sentences = selected(project, sides, selection)
    title = counted(len(sentences), "sentence")
    if selection.cell is None:
        components.show("pair", {"title": title, "pair": []}, key="sources-pair")
        st.caption(plain(described(project, sides, selection)))
    else:
        cell_heading(project, "sources", selection.cell, title, (sides.ours.title, sides.theirs.title))
    if len(sentences) and not selection.is_agreement and project.reviewer.may(Right.ADJUDICATE):
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Settle these", type="primary", on_click=_settle, args=[selection, None])
            for name, source in (("ours", sides.ours), ("theirs", sides.theirs)):
                if source != GOLD:
                    label = f"Take {plain(source.title)} for {'these' if selection.cell is None else 'this cell'}"
                    st.button(label, key=f"take-{name}", on_click=_settle, args=[selection, name])
    is_told = selection.cell is not None and not (sides.comparison.has_sets or sides.comparison.of_sentiment.sentences)
    note = None if is_told else partial(_both, project, sides)
    sentence_list(project, sentences, f"compared-{project.id}", note, labelled=False, parameter="page")


def _settle(selection: Selection, take: str | None) -> None:
    select({**parameters_of(selection), "section": "settle", "among": "chosen"})
    url_state.write("take", take)


def _both(project: Project, sides: Sides, sentence: int) -> str:
    ours, theirs = (label_name(project.gold, one[sentence]) for one in (sides.comparison.ours, sides.comparison.theirs))
    return f"{sides.ours.title}: {ours}. {sides.theirs.title}: {theirs}."

"""The answer in plain words, what it rests on, and the same as a file."""

import json

import streamlit as st

from pages.sections.insights.address import clear_filters, open_quotes, target_of
from pages.widgets import components
from pages.widgets.downloads import download_button
from pages.widgets.text import plain
from topiclens.analysis.insights.answer import basis, findings, scope
from topiclens.analysis.insights.looks import look_of
from topiclens.analysis.insights.selection import Selection
from topiclens.project import Project
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import why_downloads_wait


def answer_section(selection: Selection) -> None:
    question = selection.question
    cards = [
        {
            **{name: getattr(one, name) for name in ("name", "claim", "figures")},
            "colour": look_of(one.part.sentiment).colour,
            "target": target_of(selection, one.part),
        }
        for one in remembered(findings)(selection)
    ]
    components.show("findings", {"findings": cards}, on={"open": open_quotes})
    said = remembered(basis)(selection) if len(selection.mentions) else "No mentions."
    if not (selection.mentions.is_opinionated or question.with_sentiment):
        said += " This does not read as opinions in English, so only mentions are counted."
    with st.container(horizontal=True, vertical_alignment="center", key="basis"):
        filters = scope(selection)
        st.caption(f"**{plain(' · '.join(filters))}**: {said}" if filters else said)
        if filters:
            st.button("Clear the filters", type="tertiary", on_click=clear_filters, args=[question])


def downloads_section(project: Project, in_use: PredictionsInUse, selection: Selection) -> None:
    question = json.dumps(selection.question)
    page, counts = st.columns(2)
    with page:
        download_button(project, in_use, "insights.html", "Download this page (HTML)", question=question)
    with counts:
        if not why_downloads_wait(project):
            download_button(project, in_use, "insights.csv", "Download the counts (CSV)", question=question)

"""Audit: see how good the labels are, fix the wrong ones, and hand the corpus over."""

import streamlit as st

from pages.sections.audit.annotators import annotators_tool
from pages.sections.audit.history import history_tool
from pages.sections.audit.overview import overview_tool
from pages.sections.audit.pair import openings_tool, pair_tool
from pages.sections.audit.queues import errors_tool, mixed_tool, sentiment_tool, twins_tool
from pages.sections.audit.retrain import retrain_tool
from pages.sections.audit.sample import sample_tool
from pages.sections.audit.search import search_tool
from pages.sections.audit.slices import slices_tool
from pages.sections.audit.topics import topics_tool
from pages.widgets import header, url_state
from pages.widgets.current import current_predictions, current_project
from pages.widgets.export import export_tool
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.switches import shows_sentiment

project = current_project()

TASKS: dict[str, header.Parts] = {
    "Assess": {
        "overview": ("Overview", lambda: overview_tool(project, in_use)),
        "slices": ("Slices", lambda: slices_tool(project, in_use)),
        "annotators": ("Annotators", lambda: annotators_tool(project, in_use)),
        "pair": ("Pair view", lambda: pair_tool(project, in_use)),
        "sample": ("Blind sample", lambda: sample_tool(project, in_use)),
    },
    "Correct": {
        "errors": ("Likely errors", lambda: errors_tool(project, in_use)),
        "sentiment": ("Sentiments", lambda: sentiment_tool(project, in_use)),
        "openings": ("Openings", lambda: openings_tool(project, in_use)),
        "twins": ("Twins", lambda: twins_tool(project, in_use)),
        "mixed": ("Mixed sentences", lambda: mixed_tool(project, in_use)),
        "search": ("Search and relabel", lambda: search_tool(project, in_use)),
    },
    "Manage": {
        "export": ("Export and report", lambda: export_tool(project, in_use)),
        "retrain": ("Retrain", lambda: retrain_tool(project, in_use)),
        "topics": ("Edit topics", lambda: topics_tool(project)),
        "history": ("History", lambda: history_tool(project)),
    },
}
if not shows_sentiment(project):
    TASKS["Correct"] = {name: tool for name, tool in TASKS["Correct"].items() if name != "sentiment"}
TOOLS = {name: tool for tools in TASKS.values() for name, tool in tools.items()}

tool = url_state.read("tool", TOOLS, "overview")
in_use: PredictionsInUse = current_predictions(project)  # after the tool, whose place holds its training
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    header.grouped_tabs("tool", TASKS)
    st.space("stretch")
    header.corpus_switcher(project)
    header.settings(project, in_use)
header.notes(project, in_use)
with st.container(key=f"tool-{tool}"):
    TOOLS[tool][1]()

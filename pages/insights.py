"""What reviewers like and dislike: the answer first, then the figures behind it, and their quotes."""

import streamlit as st

from pages.sections.insights.address import ask, opened_part
from pages.sections.insights.answer import answer_section, downloads_section
from pages.sections.insights.figures import figures_section
from pages.sections.insights.quotes import quotes_section
from pages.widgets import url_state
from pages.widgets.current import current_predictions, current_project
from pages.widgets.header import header
from pages.widgets.progress import awaited
from topiclens.project.insights import has_mentions, select

project = current_project()
in_use = current_predictions(project)
header(
    project,
    in_use,
    "Insights",
    "Learn what reviewers like and dislike. Click a card, a bar or a cell to read its quotes.",
)

if not has_mentions(project):
    st.info("List the topics that you care about, and this page says what is said of each.", icon=":material/info:")
    st.button("List the topics", type="primary", on_click=lambda: url_state.go("label", section="topics"))
elif selection := awaited(select(project, in_use, ask(project)), place="-insights"):
    part = opened_part(selection)
    answer_section(selection)
    if len(selection.mentions):
        left, right = st.columns([3, 2], gap="medium")
        with left:
            figures_section(selection, part)
            downloads_section(project, in_use, selection)
        with right.container(key="panel-quotes"):
            quotes_section(project, in_use, selection, part)

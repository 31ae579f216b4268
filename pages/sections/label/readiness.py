"""What stands in the place of a step that cannot begin."""

from collections.abc import Callable

import streamlit as st

from pages.widgets import url_state
from pages.widgets.questions import show_question
from topiclens.project import Project, Right
from topiclens.project.predictions.guessing import has_topics, open_sentences
from topiclens.project.predictions.in_use import PredictionsInUse


def once_ready(project: Project, in_use: PredictionsInUse, step: Callable[[Project, PredictionsInUse], None]) -> None:
    show_question()
    if not open_sentences(project).any():
        st.info("Every sentence here has a label or a decision, so there is nothing left to teach.")
        with st.container(horizontal=True):
            if project.reviewer.may(Right.MANAGE_CORPORA):
                st.button("Import unlabelled text", on_click=url_state.go, args=["data"], kwargs={"section": "import"})
            st.button("Audit these labels", on_click=url_state.go, args=["audit"])
    elif not has_topics(project):
        st.info("List at least two topics first.")
        st.button("List the topics", type="primary", on_click=url_state.write, args=["section", "topics"])
    else:
        step(project, in_use)

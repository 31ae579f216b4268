"""Start: three ways in, and what was found in the open corpus."""

from dataclasses import replace

import streamlit as st

from pages.sections.start.found import found_section
from pages.sections.start.ways import ways_section
from pages.widgets import encoder, header
from pages.widgets.current import current_predictions, current_project, take_up_retraining
from topiclens.models.registry import DEFAULT_MODEL

project = current_project()
take_up_retraining()  # no queue here has to hold still
in_use = replace(current_predictions(project), model=DEFAULT_MODEL, decoder="posterior", step=0)

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    st.title("TopicLens", anchor=False, width="content")
    st.markdown("Find the wrong labels in your text, and learn what it says about each topic.", width="stretch")
    header.corpus_switcher(project)
ways_section(project)
found_section(project, in_use)
with st.container(horizontal=True, vertical_alignment="center", key="notes"):
    encoder.note(project)

"""The paper's method in seven steps, on a passage of the open corpus or on a pasted text."""

import streamlit as st

from pages.sections.story.slides import slides
from pages.widgets import header
from pages.widgets.current import current_project
from pages.widgets.progress import watch_in_turn
from pages.widgets.reading import paste
from topiclens.project import story

ABOUT = "Ferner and Wegenkittl's method in seven steps, worked out on this corpus. Turn them with ← and →."

project = current_project()
in_use, pasted = story.paper_predictions(project), paste.pasted()
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="above-story"):
    st.caption(ABOUT)
    if pasted:
        st.button("Back to the corpus", icon=":material/arrow_back:", on_click=paste.forget)
    paste.button(in_use)
    header.corpus_switcher(project)

watch_in_turn(*story.needs(in_use))
if story.is_ready(in_use):
    slides(project, in_use, pasted)
else:
    st.title("How a model finds topics inside a sentence", anchor=False)
    st.write("This page explains the paper's method in seven pictures, once its model has learned from this corpus.")
    if in_use.edits_since_training:
        header.notes(project, in_use, "It has yet to learn from your labels.")

paste.dialog(project)

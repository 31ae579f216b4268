"""Label: from a list of topics to a labelled corpus."""

import streamlit as st

from pages.sections.label.progress import progress_section
from pages.sections.label.queues import forget_queue, queue_section, unsure_section
from pages.sections.label.topics import add_topic_button, topics_section
from pages.widgets import header, url_state
from pages.widgets.current import current_predictions, current_project
from pages.widgets.questions import show_question
from topiclens.project.predictions.guessing import has_topics, open_sentences

project = current_project()
in_use = current_predictions(project)

STEPS: header.Parts = {
    "topics": ("1 · Topics", lambda: topics_section(project)),
    "queue": ("2 · Teach", lambda: queue_section(project, in_use)),
    "progress": ("3 · Progress and the rest", lambda: progress_section(project, in_use)),
    "unsure": ("4 · The least sure", lambda: unsure_section(project, in_use)),
}

url_state.read("section", STEPS, "queue" if has_topics(project) else "topics")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    step = header.tabs("section", {name: title for name, (title, _) in STEPS.items()})
    st.space("stretch")
    if step in ("queue", "unsure"):
        add_topic_button(project)
    else:
        forget_queue()
    header.corpus_switcher(project)
    header.settings(project, in_use)
header.notes(project, in_use, is_guessed=True)
show_question()
with st.container(key=f"part-{step}"):
    if step != "topics" and not open_sentences(project).any():
        st.info("Every sentence here has a label or a decision. To start from nothing, import unlabelled text.")
        with st.container(horizontal=True):
            st.button("Import text", on_click=url_state.go, args=["data"], kwargs={"section": "import"})
            st.button("Audit these labels", on_click=url_state.go, args=["audit"])
    elif step != "topics" and not has_topics(project):
        st.info("List at least two topics first.")
        st.button("List the topics", type="primary", on_click=url_state.write, args=["section", "topics"])
    else:
        STEPS[step][1]()

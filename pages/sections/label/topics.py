"""The list of topics, and beside it the text as it is guessed from them."""

from functools import partial

import numpy as np
import streamlit as st

from pages.widgets import components, url_state
from pages.widgets.actions import do, on_click
from pages.widgets.questions import do_or_ask, show_question
from pages.widgets.reading.guess import current_guess, guess_source
from pages.widgets.section import section
from topiclens.formats.topic_lists import LAPTOP_TOPICS, read_topic_list, topic_list
from topiclens.project import Project
from topiclens.project.labels.topics import add_topic, descriptions, save_topic_list
from topiclens.project.predictions.guessing import has_topics, open_sentences

_EXAMPLE = """\
Room: Size, bed, bathroom, view and noise.
Food: Breakfast, the restaurant and the bar.
Service: Staff, reception, check-in.
Location"""
_PREVIEWED = 30


def topics_section(project: Project) -> None:
    show_question()
    left, right = st.columns(2, gap="large")
    with left:
        _list(project)
    with right:
        if has_topics(project) and open_sentences(project).any():
            _preview(project)


def add_topic_button(project: Project) -> None:
    def add() -> None:
        name, guideline = st.session_state["new-topic"], st.session_state["new-guideline"]
        do_or_ask(partial(add_topic, project, name, guideline=guideline), "Add it")

    key = f"add-topic-{project.gold.offered.sum()}"  # a new topic makes a new popover, which is closed
    with st.popover("Add a topic", icon=":material/add:", key=key), st.form("add", clear_on_submit=True, border=False):
        st.text_input("Name", key="new-topic")
        st.text_input("What it is about, or a few of its words", key="new-guideline", width=360)
        st.form_submit_button("Add", type="primary", on_click=add)


def _list(project: Project) -> None:
    shown = descriptions(project)
    key = f"topic-list-{project.id}-{hash(topic_list(shown))}"

    def save(text: str) -> None:
        save_topic_list(project, read_topic_list(text, shown), shown)

    section("Topics", "One a line. After a colon, you can say what it is about, or give a few of its words.")
    with st.form("topic-list", border=False):
        st.text_area("Topics", topic_list(shown), 390, key=key, placeholder=_EXAMPLE, label_visibility="collapsed")
        with st.container(horizontal=True):
            st.form_submit_button(
                "Save the topics",
                type="secondary" if has_topics(project) else "primary",
                on_click=lambda: do(partial(save, st.session_state[key])),
            )
            if not shown:
                st.form_submit_button("Use the 17 laptop topics", **on_click(partial(save, LAPTOP_TOPICS)))


def _preview(project: Project) -> None:
    if (guess := current_guess(project)) is None:
        return
    section(f"A guess, {guess_source(guess)}", "No colour here is a label. Your labels will correct it.")
    shown = np.flatnonzero(open_sentences(project))[:_PREVIEWED]
    guessed = project.gold.merges.annotations(guess.annotations.select(shown)).listed()
    rows = [
        {"text": project.corpus.texts[at], "guessed": one.topics if one else ()}
        for at, one in zip(shown.tolist(), guessed, strict=True)
    ]
    components.show("guesses", {"rows": rows, "topics": components.topics_data(project)})
    with st.container(horizontal=True):
        st.button("Start labelling", type="primary", on_click=url_state.write, args=["section", "queue"])
        st.button("See what reviewers say", on_click=url_state.go, args=["insights"])

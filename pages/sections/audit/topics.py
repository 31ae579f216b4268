"""Add, rename and merge topics."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pages.sections.audit import bulk
from pages.widgets.actions import on_click
from pages.widgets.questions import do_or_ask, show_question
from pages.widgets.section import section
from pages.widgets.sentence_list import page_of, sentence_row, show_rows
from pages.widgets.text import counted, plain, time_text
from topiclens.project import Project, Right
from topiclens.project.labels.topics import add_topic, merge_topics, merges, preview_merge, rename_topic, take_back
from topiclens.project.origins import TOPICS


def topics_tool(project: Project) -> None:
    if project.shows_imported:
        st.info("Switch off the imported labels to edit topics.", icon=":material/info:")
        return
    bulk.undo_note(project, TOPICS)
    show_question()
    left, right = st.columns([2, 3], gap="large")
    with left:
        _add(project)
    with right:
        _rename(project)
    _merge(project)


def _add(project: Project) -> None:
    section("Add a topic", "It gets a colour and a key, and has no sentences until you give it some.")
    with st.form("add-topic", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name")
        is_pressed = st.form_submit_button("Add")
    if is_pressed:
        do_or_ask(partial(add_topic, project, name), "Add it")
        st.rerun()


def _rename(project: Project) -> None:
    section("Rename a topic", "It keeps its sentences, its colour and its key. Exports use the new name.")
    with st.form("rename-topic", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        topic = bulk.topic_box(project, "Topic", "rename")
        name = st.text_input("New name")
        is_pressed = st.form_submit_button("Rename", disabled=not project.reviewer.may(Right.EDIT_TOPICS))
    if is_pressed and topic is None:
        st.warning("Choose the topic to rename.")
    elif is_pressed and topic is not None:
        do_or_ask(partial(rename_topic, project, topic, name), "Rename it")
        st.rerun()


def _merge(project: Project) -> None:
    section(
        "Merge two topics",
        "The first then counts as the second everywhere: in labels, spans, votes, suggestions and newer files. "
        "No sentence is reviewed by it, and it can be taken back at any time.",
    )
    if not project.reviewer.may(Right.EDIT_TOPICS):
        st.caption("Only a lead can rename and merge topics.")
        return
    with st.container(key="merges"):
        for merge in merges(project):
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                said = f"**{plain(merge.description)}.** {plain(merge.reviewer)}, {time_text(merge.made_at)}."
                st.markdown(said, width="stretch")
                st.button("Take back", key=f"take-back-{merge.id}", **on_click(partial(take_back, project, merge)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=230):
            topic = bulk.topic_box(project, "Merge", "merge-from")
        with st.container(width=230):
            into = bulk.topic_box(project, "Into", "merge-into")
    if topic is not None and into is not None and topic != into:
        _preview(project, topic, into)


def _preview(project: Project, topic: int, into: int) -> None:
    sentences, spans = preview_merge(project, topic, into)
    said = f"**{counted(len(sentences), 'sentence')} will move.**"
    if spans:
        said += f" So will spans in {counted(len(spans), 'sentence')}, listed first"
        said += f"; in {joined:,}, two spans become one." if (joined := sum(spans.values())) else "."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Merge", type="primary", **on_click(partial(merge_topics, project, topic, into)))
        st.markdown(said)

    def row(at: int) -> dict[str, Any]:
        note = "" if at not in spans else "Two of its spans become one." if spans[at] else "One of its spans moves."
        data = sentence_row(project, at, note)
        return {**data, "becomes": into} if project.corpus.labels[at] == topic else data

    listed, place = [*spans, *np.setdiff1d(sentences, list(spans)).tolist()], st.container()
    shown = listed[page_of(len(listed), f"merge-{project.version.id}-{topic}")]
    with place:
        show_rows(project, [row(at) for at in shown], "merge")

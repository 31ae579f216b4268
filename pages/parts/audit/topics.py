"""Add, rename and merge topics."""

import streamlit as st

from pages.parts import tables
from pages.parts.actions import attempt
from pages.parts.audit import bulk
from pages.parts.section import section
from pages.parts.text import counted
from pages.parts.view import View


def topics_tool(view: View) -> None:
    if view.shows_imported:
        st.info("Switch off the imported labels to edit topics.", icon=":material/info:")
        return
    bulk.undo_note(view, "topics")
    left, right = st.columns([2, 3], gap="large")
    with left:
        _add(view)
    with right:
        _rename(view)
    _merge(view)


def _add(view: View) -> None:
    section("Add a topic", "It gets a colour and a key, and has no sentences until you give it some.")
    with st.form("add-topic", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name")
        is_pressed = st.form_submit_button("Add")
    if is_pressed:
        attempt(lambda: view.editor.add_topic(name))


def _rename(view: View) -> None:
    section("Rename a topic", "It keeps its sentences, its colour and its key. Exports use the new name.")
    with st.form("rename-topic", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        topic = bulk.topic_box(view, "Topic", "rename")
        name = st.text_input("New name")
        is_pressed = st.form_submit_button("Rename", disabled=not view.visit.is_lead)
    if is_pressed and topic is None:
        st.warning("Choose the topic to rename.")
    elif is_pressed and topic is not None and view.visit.is_lead:
        attempt(lambda: view.editor.rename_topic(topic, name))


def _merge(view: View) -> None:
    section("Merge two topics", "The first topic's sentences and spans go to the second. Once it is empty, it is gone.")
    if not view.visit.is_lead:
        st.caption("Only a lead can rename and merge topics.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=230):
            topic = bulk.topic_box(view, "Merge", "merge-from")
        with st.container(width=230):
            into = bulk.topic_box(view, "Into", "merge-into")
        protects = bulk.protect_box(view, "merge")
    if topic is None or into is None or topic == into:
        return
    sentences = tables.remembered(view, ("with", topic), lambda: view.ledger.sentences_with(topic))
    key = f"merge-{view.ledger.version.id}-{topic}"
    picked = bulk.selection(view, sentences, key, protects)
    staying = len(sentences) - len(picked.chosen)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pressed = st.button("Merge", type="primary", disabled=bool(staying and not len(picked.chosen)))
        st.markdown(picked.summary() + (f" The topic stays, with {counted(staying, 'sentence')}." if staying else ""))
    if is_pressed:
        attempt(lambda: view.editor.merge_topics(topic, into, picked.left_out, protects))
    bulk.preview(view, sentences, key, into, protects)

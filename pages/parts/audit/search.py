"""Search, and relabel what is found."""

import streamlit as st

from pages.parts import tables
from pages.parts.actions import attempt
from pages.parts.audit import bulk
from pages.parts.progress import watch
from pages.parts.text import counted
from pages.parts.view import View
from topiclens.analysis.passages import Place
from topiclens.analysis.search import Query, find_sentences
from topiclens.corpus.records import STATUSES

_PLACES = {
    Place.OPENING: "Opening passage",
    Place.EARLY: "First third",
    Place.MIDDLE: "Middle third",
    Place.LATE: "Last third",
    Place.CLOSING: "Closing passage",
}


def search_tool(view: View) -> None:
    with st.container(horizontal=True):
        query = Query(
            st.text_input("Text", placeholder="Any", icon=":material/search:").strip(),
            bulk.topic_box(view, "Gold label", "search-gold", "Any"),
            bulk.topic_box(view, "Prediction", "search-predicted", "Any"),
            st.selectbox("Position", list(_PLACES), index=None, format_func=_PLACES.__getitem__, placeholder="Any"),
            st.selectbox(
                "Status", range(len(STATUSES)), None, lambda one: STATUSES[one].capitalize(), placeholder="Any"
            ),
        )
    predictions = view.results.predictions(view.step, view.decoder)
    if query.predicted is not None:
        watch(view.results.job, lambda: view.results.predictions(view.step, view.decoder))
    key = "search", query, tables.results_key(view, view.results), view.step, predictions is None
    topics = predictions.topics if predictions else None
    corpus = view.searchable(query.text)
    found = tables.remembered(view, key, lambda: find_sentences(corpus, query, topics, view.gold.statuses))
    name, target, protects = f"search-{view.ledger.version.id}-{hash(query)}", None, True

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(counted(len(found), "sentence"), anchor=False, width=232)
        if len(found) and not view.shows_imported:
            with st.container(width=230):
                target = bulk.topic_box(view, "Relabel them as", "search-target")
        if target is not None:
            protects = bulk.protect_box(view, "search")
    if target is not None:
        is_so = view.corpus.labels[found] == target
        found, already = found[~is_so], f" {is_so.sum():,} with that label already." if is_so.any() else ""
        picked = bulk.selection(view, found, name, protects)
        with st.container(horizontal=True, vertical_alignment="center"):
            is_pressed = st.button("Relabel", type="primary", disabled=not len(picked.chosen))
            st.markdown(f"{picked.summary()}{already} Untick a row to leave it out.")
        if is_pressed:
            attempt(lambda: view.editor.relabel(picked.chosen.tolist(), target, protects))
    bulk.undo_note(view, "bulk")
    bulk.preview(view, found, name, target, protects)

"""Audit: find the wrong labels, fix them, and show how good the corpus now is."""

import streamlit as st

from pages.parts import address, header
from pages.parts.audit.export import export_tool
from pages.parts.audit.history import history_tool
from pages.parts.audit.pair import openings_tool, pair_tool, suspected_habit
from pages.parts.audit.queues import errors_tool, mixed_tool
from pages.parts.audit.retrain import retrain_tool
from pages.parts.audit.sample import sample_tool
from pages.parts.audit.search import search_tool
from pages.parts.audit.topics import topics_tool
from pages.parts.view import current_view

IN_SIGHT = {
    "errors": ("Likely errors", errors_tool),
    "pair": ("Pair view", pair_tool),
    "openings": ("Openings", openings_tool),
    "mixed": ("Mixed sentences", mixed_tool),
}
ONE_STEP_AWAY = {
    "search": ("Search and relabel", search_tool),
    "topics": ("Edit topics", topics_tool),
    "sample": ("Blind sample", sample_tool),
    "retrain": ("Retrain", retrain_tool),
    "history": ("History", history_tool),
    "export": ("Export and report", export_tool),
}
TOOLS = IN_SIGHT | ONE_STEP_AWAY

tool = address.read("tool", TOOLS, "errors")
view = current_view()
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    header.tabs("tool", {name: TOOLS[name][0] for name in (*IN_SIGHT, tool)})
    if other := st.menu_button("More", list(ONE_STEP_AWAY), format_func=lambda name: TOOLS[name][0]):
        address.write("tool", other)
        st.rerun()
    st.space("stretch")
    header.corpus_switcher(view)
    header.settings(view)
header.notes(view)
if tool == "errors":
    with st.container(key="suspected-habit"):
        suspected_habit(view)
else:
    st.empty()  # an empty container would go on showing the note until the run ends
with st.container(key=f"tool-{tool}"):
    TOOLS[tool][1](view)

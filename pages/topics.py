"""What the topics are like: their sizes, their words and their order."""

import streamlit as st

from pages.parts.fragments import on_its_own
from pages.parts.header import header
from pages.parts.outlines import outlines_section
from pages.parts.overlap import overlap_section
from pages.parts.progress import watch_in_turn
from pages.parts.shares import shares_section
from pages.parts.top_words import top_words_section
from pages.parts.transitions import transitions_section
from pages.parts.view import current_view
from topiclens.corpus.counts import sentence_counts

view = current_view()
header(view, "Topics")

if sentence_counts(view.corpus).any():
    results = view.results
    watch_in_turn((results.job, results.whole_model), (results.job, lambda: results.sweep(view.decoder)))
    shares_section(view)
    on_its_own(overlap_section, view)
    top_words_section(view)
    on_its_own(transitions_section, view)
    outlines_section(view)
else:
    st.info("No sentence has a gold label yet. Topics appear here once some do.", icon=":material/info:")

"""What the topics are like: their sizes, their words and their order."""

import streamlit as st

from pages.sections.topics.outlines import outlines_section
from pages.sections.topics.overlap import overlap_section
from pages.sections.topics.shares import shares_section
from pages.sections.topics.together import together_section
from pages.sections.topics.top_words import top_words_section
from pages.sections.topics.transitions import transitions_section
from pages.widgets.current import current_predictions, current_project
from pages.widgets.fragments import on_its_own
from pages.widgets.header import header
from pages.widgets.progress import watch_in_turn
from topiclens.corpus.counts import sentence_counts

project = current_project()
in_use = current_predictions(project)
header(project, in_use, "Topics", "See how large each topic is, which words mark it, and in which order topics come.")

if sentence_counts(project.corpus).any():
    results = in_use.results
    watch_in_turn((results.job, results.whole_model), (results.job, lambda: results.sweep(in_use.decoder)))
    shares_section(project)
    if project.corpus.allows_several:
        on_its_own(in_use, lambda: together_section(project))
    on_its_own(in_use, lambda: overlap_section(project))
    top_words_section(project, in_use)
    on_its_own(in_use, lambda: transitions_section(project, in_use))
    outlines_section(project, in_use)
else:
    st.info("No sentence has a gold label yet. Give some on the **Label** page.", icon=":material/info:")

"""The words that a model weighs most for each topic: the paper's Table 1."""

import streamlit as st

from pages.parts import components, tables
from pages.parts.heatmap import shown_topics
from pages.parts.section import section
from pages.parts.view import View
from topiclens.analysis.shares import sentence_counts
from topiclens.analysis.vocabulary import top_words
from topiclens.models.registry import MODELS


def top_words_section(view: View) -> None:
    if (model := view.results.whole_model()) is None:
        return
    best = tables.remembered(view, ("top words", tables.results_key(view, view.results)), lambda: top_words(model, 12))
    described = components.topics_data(view)
    groups = [
        {
            "topic": described[topic],
            "words": [{"word": word, "title": f"Weight {weight:.2f}"} for word, weight in best.get(topic, [])],
        }
        for topic in shown_topics(sentence_counts(view.corpus))
    ]
    with st.container(key="top-words"):
        title = MODELS[view.model].title
        section("Top-weighted words", f"The words that speak most for each topic in {title}, the strongest first.")
        components.show("words", {"groups": groups}, key="top-words")

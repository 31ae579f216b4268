"""The words that a model weighs most for each topic, and MaxEnt's beside the CRF's: the paper's Table 1."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import components
from pages.widgets.actions import on_switch
from pages.widgets.figures import tables
from pages.widgets.figures.heatmap import shown_topics
from pages.widgets.progress import watch
from pages.widgets.section import section
from pages.widgets.text import plain
from topiclens.analysis.topics.vocabulary import top_words
from topiclens.corpus.counts import sentence_counts
from topiclens.jobs.results import Results
from topiclens.models.registry import MODELS, how_to_install
from topiclens.project import Project, Right
from topiclens.project.labels.topic_styles import chart_order
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse

_Words = dict[int, list[tuple[str, float]]]


def top_words_section(project: Project, in_use: PredictionsInUse) -> None:
    if (own := _top_words(project, in_use.results, 12)) is None:
        return
    crf = in_use.results_of("crf")
    is_paired = crf.whole_job.is_requested()
    withdraw = partial(crf.whole_job.withdraw, stop=project.reviewer.may(Right.DIRECT_TRAINING))
    with st.container(key="top-words"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            says = f"The words that speak most for each topic in {MODELS[in_use.model].title}, the strongest first."
            if is_paired:
                says = "The words that speak most for each topic, the strongest first. A tinted word is in both lists."
            section("Top-weighted words", says)
            st.toggle(
                "MaxEnt beside the CRF",
                help="The paper's Table 1. The CRF is slow to train.",
                **on_switch("table-1", is_paired, lambda is_on: crf.whole_job.request() if is_on else withdraw()),
            )
        described = components.topics_data(project)
        topics = chart_order(project, shown_topics(sentence_counts(project.corpus)))
        if is_paired:
            maxent, others = (_awaited(project, in_use, results) for results in (in_use.results_of("maxent"), crf))
            rows = [{"topic": described[j], "lists": [_chips(maxent, j), _chips(others, j)]} for j in topics]
            components.show("word-pairs", {"titles": ["MaxEnt", "CRF"], "rows": rows})
        else:
            groups = [{"topic": described[topic], "words": _chips(own, topic)} for topic in topics]
            components.show("words", {"groups": groups}, key="top-words")


def _awaited(project: Project, in_use: PredictionsInUse, results: Results) -> _Words | None:
    if results.whole_model() is None and (missing := how_to_install(results.model)):
        st.info(plain(missing), icon=":material/info:")
    elif results.model != in_use.model:
        watch(results.whole_job, results.whole_model)
    return _top_words(project, results, 10)


@remembered
def _top_words(project: Project, results: Results, most: int) -> _Words | None:
    if (model := results.whole_model()) is None:
        return None
    return top_words(model, tables.topic_words(project), most)


def _chips(words: _Words | None, topic: int) -> list[dict[str, Any]] | None:
    if words is None:
        return None
    return [{"word": word, "title": f"Weight {weight:.2f}"} for word, weight in words.get(topic, [])]

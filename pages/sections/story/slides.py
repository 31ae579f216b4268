"""The story's slides, and the step in the address."""

from typing import Any

import streamlit as st

from pages.sections.story.corpus import LINK_HANDLERS, corpus_data
from pages.sections.story.passage import passage_data
from pages.server.cells import place_of
from pages.widgets import components, url_state
from pages.widgets.progress import working
from topiclens.corpus import UNLABELLED
from topiclens.project import Project, story
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import is_withheld

_STEPS = [str(step) for step in range(1, 8)]


def slides(project: Project, in_use: PredictionsInUse, pasted: list[str] | None) -> None:
    with working("Reading the passage"):
        sentence, walk = (
            (None, story.pasted_passage(project, in_use, pasted)) if pasted else story.chosen_passage(project, in_use)
        )
    if sentence is not None and any(is_withheld(project, at) for at in _around(project, sentence)):
        st.info("The story's passage is in your blind work. Answer it first, or paste a text.", icon=":material/info:")
        return
    if walk is None:
        advice = "Label sentences of a second topic, or take back a merge, and retrain."
        st.info(f"The story needs two topics to tell apart. {advice}", icon=":material/info:")
        return
    corpus = project.corpus
    label = UNLABELLED if sentence is None else int(corpus.labels[sentence])
    has_more = sentence is not None and bool(corpus.annotations.sizes[sentence] > 1)
    source = (
        None
        if sentence is None
        else {
            "link": url_state.link_to(corpus, sentence),
            "place": place_of(corpus, sentence),
        }
    )
    told = {
        "topics": components.topics_data(project),
        "passage": {**passage_data(walk), "label": label, "hasMore": has_more, "source": source},
        **corpus_data(project, in_use),
    }
    data = {
        "story": told,
        "step": int(url_state.read("step", _STEPS, "1")),
        "heard": st.session_state.get("story-turn"),
    }
    with st.container(key="story"):
        components.show("story", data, on={"turn": _turn, **LINK_HANDLERS, **components.LINK_HANDLERS})


def _around(project: Project, sentence: int) -> range:
    """A slide may tint the sentences on either side."""
    whole = project.corpus.sentences_of(project.corpus.document_of[sentence])
    return range(max(sentence - 1, whole.start), min(sentence + 2, whole.stop))


def _turn(turn: Any) -> None:
    """The browser has turned already. It is told which turn was heard, so that a late answer cannot turn it back."""
    if isinstance(turn, dict) and str(turn.get("step")) in _STEPS:
        url_state.write("step", str(turn["step"]))
        st.session_state["story-turn"] = turn.get("name")

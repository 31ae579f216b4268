"""More baselines: the lecture's models and their options, as further rows of the scores."""

from typing import Any

import streamlit as st

from pages.sections.evaluate.contenders import WEIGHTINGS
from pages.widgets.text import plain
from topiclens.errors import TopicLensError
from topiclens.models.baselines.keywords import parse_word_lists
from topiclens.models.registry import MODELS, make_model
from topiclens.project import Project, Right
from topiclens.project.predictions.in_use import PredictionsInUse

_LONGEST_LISTS = 4000  # they travel on the worker's command line


def more_baselines(project: Project, in_use: PredictionsInUse) -> None:
    names = [*(name for name, entry in MODELS.items() if entry.source == "lecture"), "maxent"]
    with st.expander("More baselines"):
        _form(project, in_use, names)


@st.fragment
def _form(project: Project, in_use: PredictionsInUse, names: list[str]) -> None:
    name = st.segmented_control(
        "Baseline",
        names,
        default=names[0],
        required=True,
        format_func=lambda name: MODELS[name].title,
        label_visibility="collapsed",
        key="baseline",
    )
    st.caption(MODELS[name].summary)
    defaults = make_model(name).get_params()
    chosen: dict[str, Any] = {}
    if project.reviewer.may(Right.DIRECT_TRAINING):
        chosen = _list_options(project, defaults) if "word_lists" in defaults else _bag_options(name, defaults)
    else:
        st.caption("The demo runs each baseline with its default options.")
    if st.button("Add to the scores", icon=":material/add:"):
        try:
            if text := chosen.pop("word_lists", "").strip():
                chosen = {"word_lists": parse_word_lists(text, project.corpus.topics)}
            # Only what differs from the defaults, so that the same model is never trained under two names.
            options = {option: value for option, value in chosen.items() if value != defaults[option]}
            if options or not (MODELS[name].source == "paper" or name == in_use.model):
                in_use.results_of(name, **options).folds_job.request()
                st.rerun()
            st.caption("With these options it is in the scores already.")
        except TopicLensError as error:
            st.error(plain(str(error)), icon=":material/error:")


def _bag_options(name: str, defaults: dict[str, Any]) -> dict[str, Any]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        features = st.selectbox(
            "Words as",
            list(WEIGHTINGS),
            list(WEIGHTINGS).index(defaults["features"]),
            format_func=WEIGHTINGS.__getitem__,
            key=f"features-{name}",
        )
        min_df = st.number_input("Fewest sentences a word needs", 1, 1_000_000, defaults["min_df"])
        max_words = st.number_input("Most words", 1, 10_000_000, None, step=1000, placeholder="All")
    with st.container(horizontal=True, gap="medium"):
        bigrams = st.checkbox("Bigrams", help="Pairs of neighbouring words are features too.")
        position = st.checkbox("Position", help="A word also counts as one of its document's start, middle or end.")
    return {"features": features, "min_df": min_df, "max_words": max_words, "bigrams": bigrams, "position": position}


def _list_options(project: Project, defaults: dict[str, Any]) -> dict[str, Any]:
    text = st.text_area(
        "Your word lists, a line for each topic",
        placeholder=f"{project.corpus.topics[0]}: a word, another, a short phrase",
        max_chars=_LONGEST_LISTS,
        key=f"word-lists-{project.id}",
        persist_state="session",
    )
    length = st.number_input(
        "Or this many telling words a topic", 1, 200, defaults["list_length"], disabled=bool(text.strip()), width=260
    )
    return {"word_lists": text, "list_length": length}

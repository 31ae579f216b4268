"""A second model in the reader."""

import streamlit as st

from pages.widgets import url_state
from pages.widgets.progress import watch
from topiclens.models.registry import MODELS
from topiclens.project.predictions.in_use import PredictionsInUse

_NONE = "none"


def choose_compared(in_use: PredictionsInUse, is_offered: bool) -> str | None:
    """Draw the choice, and return the model that it and the address name."""
    others = {name: entry.title for name, entry in MODELS.items() if name != in_use.model}
    chosen, titles = url_state.read_optional("compare", others), {_NONE: "Nothing", **others}
    label = f"vs {others[chosen]}" if chosen and is_offered else "Compare"
    why = "Show two models side by side" if is_offered else "Models are compared on the corpus's own documents"
    with st.popover(label, icon=":material/compare:", key="compare", help=why, disabled=not is_offered):
        st.radio(
            "Compare with", list(titles), format_func=titles.__getitem__, **url_state.bound("compare", chosen or _NONE)
        )
    return chosen


def watch_compared(in_use: PredictionsInUse, compared: str | None, document: int) -> None:
    """The reader decodes a document itself, so the folds' models are all that it needs."""
    if compared:
        watch(in_use.results_of(compared).folds_job, lambda: in_use.readings(document, compared))

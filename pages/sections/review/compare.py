"""A second model, or a second source of labels, in the reader."""

from textwrap import shorten

import streamlit as st

from pages.widgets import url_state
from pages.widgets.progress import watch
from pages.widgets.text import plain
from topiclens.models.registry import MODELS
from topiclens.project import Project
from topiclens.project.compare.sides import sources_of
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.team.sources import GOLD, MODEL, Source

_NONE = "none"


def choose_compared(project: Project, in_use: PredictionsInUse, is_offered: bool) -> tuple[str | None, Source | None]:
    """Draw the choices, and return the model and the source that they and the address name."""
    others = {name: entry.title for name, entry in MODELS.items() if name != in_use.model}
    chosen, titles = url_state.read_optional("compare", others), {_NONE: "Nothing", **others}
    sources = {one.key: one for one in sources_of(project) if one not in (GOLD, MODEL)}
    beside = sources.get(url_state.read_optional("source", sources) or "")
    name = others[chosen] if chosen else beside and shorten(beside.title, 20, placeholder="…")
    label = f"vs {plain(name)}" if name and is_offered else "Compare"
    why = (
        "Show another source or model beside gold"
        if is_offered
        else "Models are compared on the corpus's own documents"
    )
    with st.popover(label, icon=":material/compare:", key="compare", help=why, disabled=not is_offered):
        named = {key: one.title for key, one in sources.items()}
        url_state.filter_box("Labels beside gold", "source", named, placeholder="None")
        st.radio(
            "Compare with", list(titles), format_func=titles.__getitem__, **url_state.bound("compare", chosen or _NONE)
        )
    return chosen, beside


def watch_compared(in_use: PredictionsInUse, compared: str | None, document: int) -> None:
    """The reader decodes a document itself, so the folds' models are all that it needs."""
    if compared:
        watch(in_use.results_of(compared).folds_job, lambda: in_use.readings(document, compared))

"""The two sources that every part of the Compare page is about."""

import streamlit as st

from pages.widgets import url_state
from pages.widgets.progress import awaited
from topiclens.project import Project
from topiclens.project.compare.sides import Sides, compared, sources_of
from topiclens.project.predictions.in_use import PredictionsInUse


def chosen_sides(project: Project, in_use: PredictionsInUse) -> Sides | None:
    """Draw the two choices. None while a source is not ready, which the page then says."""
    sources = {one.key: one for one in sources_of(project)}
    ours = url_state.read("ours", sources, next(iter(sources)))
    others = {key: one for key, one in sources.items() if key != ours}
    theirs = url_state.read("theirs", others, next(iter(others)))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        _box("First source", "ours", ours, {key: one.title for key, one in sources.items()})
        st.caption("against", width="content")
        _box("Second source", "theirs", theirs, {key: one.title for key, one in others.items()})
    return awaited(compared(project, in_use, sources[ours], sources[theirs]))


def _box(label: str, name: str, chosen: str, titles: dict[str, str]) -> None:
    binding = url_state.bound(name, chosen, key=f"-{hash(tuple(titles.items()))}")
    st.selectbox(
        label, list(titles), format_func=titles.__getitem__, label_visibility="collapsed", width=240, **binding
    )

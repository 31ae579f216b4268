"""The queue of corrections, with a choice of what it looks for."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.sections.audit.pair import openings_tool
from pages.sections.audit.queues import errors_tool, mixed_tool, sentiment_tool, twins_tool
from pages.widgets import url_state
from pages.widgets.filters import filter_row
from topiclens.project import Project, origins
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.switches import shows_sentiment


class Looking(NamedTuple):
    origin: str
    purpose: str
    draw: Callable[[Project, PredictionsInUse, DeltaGenerator], None]
    """It adds its own controls to the row that it is given."""


_KEYS = "Press **a** to accept the suggestion, **Enter** to keep the label, or click a topic."

QUEUES = {
    "errors": Looking(origins.ERRORS, f"The labels that a model doubts most come first. {_KEYS}", errors_tool),
    "sentiment": Looking(
        origins.SENTIMENT,
        "Press **a** to accept the suggested sentiment, **Enter** to keep the label, or **'** to try the others.",
        sentiment_tool,
    ),
    "twins": Looking(
        origins.TWINS,
        "These have the same words as other sentences, or nearly, and other labels. Their context may justify that.",
        twins_tool,
    ),
    "openings": Looking(
        origins.OPENINGS, f"The passages with which documents begin, the most doubtful first. {_KEYS}", openings_tool
    ),
    "mixed": Looking(
        origins.MIXED,
        "The topic may change in these. **+** accepts a change, **−** rejects it, and **,** and **.** move it.",
        mixed_tool,
    ),
}
"""By their names in the address."""


def correcting_tool(project: Project, in_use: PredictionsInUse) -> None:
    chosen, row = url_state.read("tool", QUEUES, "errors"), filter_row()
    is_idle = {"sentiment": not shows_sentiment(project), "mixed": not in_use.results.sequential}
    with row:
        st.selectbox(
            "Look for",
            [name for name in QUEUES if name == chosen or not is_idle.get(name)],
            format_func=lambda name: origins.TITLES[QUEUES[name].origin],
            label_visibility="collapsed",
            width=225,
            **url_state.bound("tool", chosen, key="-queue"),
        )
    QUEUES[chosen].draw(project, in_use, row)

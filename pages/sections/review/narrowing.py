"""The filter of the document search: a button, and the row of boxes that it opens."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import url_state
from pages.widgets.current import page_state
from pages.widgets.filters import queue_filter
from topiclens.arrays import Bools
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.filters import EVERYTHING, Filter, matching_now

_PARAMETERS = ("by", "value", "gold", "status")


class Narrowing(NamedTuple):
    chosen: Filter
    """With the batch at which it was applied."""
    passes: Bools
    """For each sentence."""


def narrowing(
    project: Project, in_use: PredictionsInUse, row: DeltaGenerator, then: Callable[[], None]
) -> Narrowing | None:
    """Draw the button here and the boxes in `row`. Edits do not change what passes, so "next" holds still."""
    state = page_state()
    is_open = state["is-filtering"] = state.get("is-filtering") or any(map(url_state.get, _PARAMETERS))

    def switch() -> None:
        page_state()["is-filtering"] = not is_open
        url_state.forget(*_PARAMETERS)

    icon, hint = ("filter_list_off", "Remove the filter") if is_open else ("filter_list", "Filter the documents")
    # "opens-" tells `web/focus.js` that the text is not to have the keys back yet.
    st.button(f":material/{icon}:", help=hint, key="closes-filter" if is_open else "opens-filter", on_click=switch)
    with row:
        chosen = queue_filter(project, then)._replace(batch=0) if is_open else EVERYTHING
    if chosen == EVERYTHING:
        state.pop("narrowing", None)
        return None
    place = project.version.id, project.gold.merges, project.shows_imported, chosen
    if state.get("narrowing", [None])[0] != place:
        state["narrowing"] = (
            place,
            Narrowing(chosen._replace(batch=project.gold.batch), matching_now(project, in_use, chosen)),
        )
    found: Narrowing = state["narrowing"][1]
    return found

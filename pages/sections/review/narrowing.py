"""The filter of the document search: a button, and the row of boxes that it opens."""

from collections.abc import Callable
from typing import NamedTuple

from streamlit.delta_generator import DeltaGenerator

from pages.widgets.current import page_state
from pages.widgets.filters import filter_boxes, filter_button, filter_row
from topiclens.arrays import Bools
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.filters import EVERYTHING, Filter, matching_now


class Narrowing(NamedTuple):
    chosen: Filter
    """With the batch at which it was applied."""
    passes: Bools
    """For each sentence."""


def narrowing(
    project: Project, in_use: PredictionsInUse, row: DeltaGenerator, then: Callable[[], None]
) -> Narrowing | None:
    """Draw the button here and the boxes in `row`. Edits do not change what passes, so "next" holds still."""
    state, chosen = page_state(), EVERYTHING
    if filter_button():
        with row, filter_row():
            chosen = filter_boxes(project, then)._replace(batch=0)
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

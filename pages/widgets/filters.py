"""The boxes that narrow a queue, a search or the audit's figures. The address holds what they say."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import url_state
from pages.widgets.current import tool_state
from topiclens.analysis.suspicion import KINDS
from topiclens.project import Project
from topiclens.project.labels.topic_styles import offered_titles
from topiclens.project.queues.filters import EVERYTHING, STATUS_FILTERS, Filter, slicer_of

STATUS_TITLES = {one: one.capitalize() for one in STATUS_FILTERS}

_KIND_TITLES = {kind: f"{kind.capitalize()} topic" for kind in KINDS}
_MOST_VALUES = 2000  # in a list; any other can be reached by a link from Breakdown
_BARE: dict[str, Any] = {"label_visibility": "collapsed", "width": 170}
_PARAMETERS = ("by", "value", "kind", "gold", "suggested", "status")

_Then = Callable[[], None] | None


def filter_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="filters")


def filter_button() -> bool:
    """Whether the boxes are shown: after a click, and whenever the address has a filter."""
    state = tool_state()
    is_open = state["is-filtering"] = state.get("is-filtering") or any(map(url_state.get, _PARAMETERS))

    def switch() -> None:
        tool_state()["is-filtering"] = not is_open
        url_state.forget(*_PARAMETERS)

    # "opens-" tells `web/focus.js` that the text is not to have the keys back yet.
    if is_open:
        st.button(":material/filter_list_off:", help="Remove the filter", key="closes-filter", on_click=switch)
    else:
        st.button("Filter", icon=":material/filter_list:", key="opens-filter", on_click=switch)
    return is_open


def queue_filter(
    project: Project, row: DeltaGenerator | None = None, *, by_topic: bool = True, by_suggestion: bool = False
) -> Filter:
    """Draw the button and its boxes, in a row of their own unless one is given."""
    with row or filter_row():
        return filter_boxes(project, by_topic=by_topic, by_suggestion=by_suggestion) if filter_button() else EVERYTHING


def filter_boxes(project: Project, then: _Then = None, *, by_topic: bool = True, by_suggestion: bool = False) -> Filter:
    """Draw them, and return what they say. A status is judged as of the moment when it was chosen."""

    def box(label: str, name: str, titles: dict[str, str], placeholder: str) -> str | None:
        return url_state.filter_box(label, name, titles, then, placeholder=placeholder, **_BARE)

    chosen, topics = slice_filter(project, then), topic_titles(project)
    by_kind = by_suggestion and project.corpus.allows_several
    kind = box("Kind of error", "kind", _KIND_TITLES, placeholder="Any kind of error") if by_kind else None
    topic = box("Gold label", "gold", topics, placeholder="Any label") if by_topic else None
    suggested = box("Suggestion", "suggested", topics, placeholder="Any suggestion") if by_suggestion else None
    status = box("Status", "status", STATUS_TITLES, placeholder="Any status")
    chosen = chosen._replace(topic=topic_number(topic), suggested=topic_number(suggested), status=status)
    chosen = chosen._replace(kind=int(KINDS[kind]) if kind else None)
    place = project.id, project.version.id, chosen
    if tool_state().get("filter", [None])[0] != place:
        tool_state()["filter"] = place, chosen.as_of_now(project)
    held: Filter = tool_state()["filter"][1]
    return held


def say_empty(chosen: Filter, why: str = "") -> None:
    """In the place of a queue. `why` is Markdown, and holds where nothing is filtered."""
    st.info(
        "Nothing in this queue passes the filter. Widen it, or remove it." if chosen.narrows else why,
        icon=":material/info:",
    )


def slice_filter(project: Project, then: _Then = None, *, has_labels: bool = False) -> Filter:
    """Draw a box for the column and, once there is one, a box for its value."""
    looks = {} if has_labels else _BARE
    if (column := column_box(project, then, **looks)) is None:
        return EVERYTHING
    values = slicer_of(project).by(column).values
    listed = values[:_MOST_VALUES]
    if len(values) > _MOST_VALUES and (linked := url_state.get("value")) in values[_MOST_VALUES:]:
        listed = [str(linked), *listed]
    titles = {value: value for value in sorted(listed, key=str.casefold)}
    value = url_state.filter_box("Value", "value", titles, then, placeholder="Any value", **looks)
    return Filter(column, value) if value else EVERYTHING


def column_box(project: Project, then: _Then = None, **looks: Any) -> str | None:
    def changed() -> None:
        url_state.forget("value", "page")
        if then:
            then()

    titles = {column: column for column in slicer_of(project).columns}
    return url_state.filter_box("Column", "by", titles, changed, placeholder="By a column…", **looks)


def topic_titles(project: Project) -> dict[str, str]:
    """By number, in the order of lists."""
    return {str(topic): title for topic, title in offered_titles(project).items()}


def topic_number(topic: str | None) -> int | None:
    return int(topic) if topic else None

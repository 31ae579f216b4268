"""A heatmap of topics against topics, with a panel beside it for the chosen cell."""

from typing import Any, Literal

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import components, url_state
from topiclens.analysis.evaluation.confusion import largest_topics
from topiclens.arrays import Floats, Ints
from topiclens.corpus.counts import sentence_counts
from topiclens.project import Project
from topiclens.project.labels.topic_styles import chart_order

MOST_TOPICS = 60
_FEW_TOPICS = 20
_TOPICS_AT_FIRST = 24

NOTHING = {"name": "Nothing", "colour": "#868e9e"}
"""After the topics, where `UNLABELLED` indexes it."""

Cell = tuple[int, int]
"""The topics of a row and of a column."""

Kind = Literal["confusion", "overlap", "together", "transitions", "sources"]
_PARAMETERS = {
    "confusion": "cell",
    "overlap": "overlap",
    "together": "together",
    "transitions": "transition",
    "sources": "cell",
}


def shown_topics(sizes: Ints) -> list[int]:
    return list(map(int, largest_topics(sizes, MOST_TOPICS)))


def note_left_out(sizes: Ints) -> None:
    if (topics := np.count_nonzero(sizes)) > MOST_TOPICS:
        st.caption(f"Showing the {MOST_TOPICS} largest of {topics:,} topics.")


def topics_of_sets(project: Project, kind: Kind, sizes: Ints) -> list[int]:
    """By group. Such corpora have a long tail, which waits for `offer_more_topics` or a cell in the address."""
    few, more = largest_topics(sizes, _TOPICS_AT_FIRST).tolist(), shown_topics(sizes)
    named = (url_state.get(_PARAMETERS[kind]) or "").replace("--1", "").removeprefix("-1").split("-")
    if (key := f"more-{kind}") not in st.session_state:
        st.session_state[key] = any(str(topic) in named for topic in more if topic not in few)
    return chart_order(project, more if st.session_state[key] else few, sentence_counts(project.corpus))


def offer_more_topics(kind: Kind, sizes: Ints) -> None:
    if (topics := np.count_nonzero(sizes)) > _TOPICS_AT_FIRST:
        more = f"the {MOST_TOPICS} largest of {topics:,}" if topics > MOST_TOPICS else f"all {topics}"
        st.toggle(f"Show {more} topics, and not only {_TOPICS_AT_FIRST}", key=f"more-{kind}")


def crop(table: Ints | Floats, topics: list[int]) -> Any:
    return table[np.ix_(topics, topics)]


def chosen_cell(kind: Kind, topics: list[int], table: Ints | Floats) -> Cell:
    """The cell in the address, or else the largest one of `table` off the diagonal."""
    cells = {f"{row}-{column}": (row, column) for row in topics for column in topics}
    if chosen := url_state.read_optional(_PARAMETERS[kind], cells):
        return cells[chosen]
    row, column = divmod(int(np.where(np.eye(len(topics)), -1, crop(table, topics)).argmax()), len(topics))
    return topics[row], topics[column]


def heatmap(project: Project, kind: Kind, topics: list[int], cell: Cell | None, **data: Any) -> None:
    """`data` is what `web/heatmap/kinds.js` takes for that kind."""

    def choose(clicked: Any) -> None:
        row, column = clicked["cell"]
        url_state.write(_PARAMETERS[kind], f"{row}-{column}")
        if kind == "sources":
            url_state.forget("page")
        # A click that closely follows a drag can take the place of the drag's own message.
        components.ALPHA_HANDLERS["alpha"](clicked.get("step"))

    described = [*components.topics_data(project), NOTHING]
    data |= {"kind": kind, "topics": [{"number": topic, **described[topic]} for topic in topics], "chosen": cell}
    components.show("heatmap", data, key=kind, on={"cell": choose, **components.ALPHA_HANDLERS})


def map_and_panel(kind: Kind, topics: list[int]) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The panel stays in sight while the heatmap scrolls, so that a click on any row shows its answer."""
    left, right = st.columns([68, 32] if len(topics) <= _FEW_TOPICS else [74, 26], gap="medium")
    return left.container(key=f"map-{kind}"), right.container(key=f"panel-{kind}")


def cell_heading(project: Project, kind: Kind, cell: Cell, title: str, roles: tuple[str, str]) -> None:
    """The top of the panel: a title, and the cell's two topics under their `roles`."""
    described = [*components.topics_data(project), NOTHING]
    pair = [{"role": role, "topic": described[topic]} for role, topic in zip(roles, cell, strict=True)]
    components.show("pair", {"title": title, "pair": pair}, key=f"{kind}-pair")

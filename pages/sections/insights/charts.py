"""Three Altair charts. Each is built once, and its marks come as rows of data, each with the quotes that it opens."""

import json
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

import streamlit as st

from pages.sections.insights.address import open_quotes
from pages.widgets.figures.charts import GREY, INK

Mark = dict[str, Any]

LABEL_SHARE = 0.26
"""Of the width, for the names of the rows. Across, the rest runs from 0 to 1."""
_ROW_HEIGHT = 29
_DATA = "marks"
_FIELDS = {"x": 0.0, "x2": 0.0, "y": 0.0, "text": "", "colour": GREY, "shade": 1.0, "tip": "", "is_open": False}


def show_marks(build: Callable[..., Any], marks: list[Mark], key: str, height: int, *arguments: Any) -> None:
    """A click on a mark opens its `target`."""
    import pandas as pd

    # Streamlit reports only a selection that differs from the last, and Back may have closed that one's quotes.
    turn = st.session_state.get(f"{key}-turn", 0)
    rows = [{**_FIELDS, **mark, "target": json.dumps([mark["target"], turn])} for mark in marks]

    def clicked() -> None:
        st.session_state[f"{key}-turn"] = turn + 1
        for point in st.session_state[key]["selection"].get("clicked") or ():
            if point.get("target"):
                open_quotes(json.loads(point["target"])[0])

    spec = {**deepcopy(_spec(build, *arguments)), "height": height, "datasets": {_DATA: pd.DataFrame(rows)}}
    st.vega_lite_chart(spec=spec, width="stretch", height=height, key=key, on_select=clicked)


def show_rows(build: Callable[..., Any], marks: list[Mark], key: str, rows: int, top: float, *arguments: Any) -> None:
    """For marks whose `y` counts rows from 0, under `top` rows of headings. One chart serves any number of them."""
    placed = [mark | {"y": (mark["y"] + 0.5 + top) / (rows + top)} for mark in marks]
    show_marks(build, placed, key, round(_ROW_HEIGHT * (rows + top)) + 4, *arguments)


@cache
def _spec(build: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
    import altair as alt  # slow to import, and the answer above need not wait for it

    first, *others = build(alt, *arguments)
    clicks = alt.selection_point("clicked", fields=["target"], toggle=False, clear=False)
    spec: dict[str, Any] = alt.layer(first.add_params(clicks), *others).to_dict(validate=False)
    unseen = {
        "usermeta": {"embedOptions": {"actions": False}},
        "padding": dict.fromkeys(("left", "top", "right", "bottom"), 2),
        "autosize": {"type": "fit"},
    }
    return {name: part for name, part in spec.items() if name not in ("config", "datasets")} | unseen


def _layer(alt: Any, kind: str, mark: str, **looks: Any) -> Any:
    chart = alt.Chart(alt.NamedData(_DATA), mark=alt.MarkDef(mark, cursor="pointer", **looks)).transform_filter(
        alt.datum.kind == kind
    )
    return chart.encode(tooltip="tip:N", description="tip:N")


def _places(alt: Any) -> dict[str, Any]:
    across = alt.Scale(domain=[-LABEL_SHARE / (1 - LABEL_SHARE), 1], nice=False, zero=False)
    down = alt.Scale(domain=[1, 0], nice=False, zero=False)
    return {"x": alt.X("x:Q", axis=None, scale=across), "y": alt.Y("y:Q", axis=None, scale=down)}


def _names(alt: Any) -> Any:
    limit, weight = alt.ExprRef(f"width * {LABEL_SHARE} - 10"), alt.ExprRef("datum.is_open ? 700 : 400")
    return _layer(alt, "name", "text", align="right", dx=-8, color=INK, fontSize=13, limit=limit, fontWeight=weight)


def _outline(alt: Any) -> Any:
    return alt.when(alt.datum.is_open).then(alt.value(INK)).otherwise(alt.value("transparent"))


def bars(alt: Any) -> list[Any]:
    at, colour = _places(alt), alt.Color("colour:N", scale=None)
    return [
        _layer(alt, "piece", "bar", height=20, cornerRadius=2, strokeWidth=2, orient="horizontal").encode(
            **at, x2="x2:Q", color=colour, stroke=_outline(alt)
        ),
        _layer(alt, "count", "text", color="white", fontSize=12).encode(**at, text="text:N"),
        _layer(alt, "cut", "text", color="white", fontSize=22).encode(**at, text=alt.value("//")),
        _layer(alt, "total", "text", align="left", dx=6, color=INK, fontSize=12).encode(**at, text="text:N"),
        _names(alt).encode(**at, text="text:N"),
    ]


def grid(alt: Any, is_slanted: bool) -> list[Any]:
    at = _places(alt)
    slanted = {"angle": 328, "align": "left", "dx": -12, "limit": 105}
    heading = slanted if is_slanted else {"limit": alt.ExprRef(f"width * {1 - LABEL_SHARE} * datum.x2")}
    box = {"height": 25, "cornerRadius": 4, "orient": "horizontal"}
    return [
        _layer(alt, "cell", "bar", **box, strokeWidth=2).encode(
            **at,
            x2="x2:Q",
            fill=alt.Fill("colour:N", scale=None),
            fillOpacity=alt.FillOpacity("shade:Q", scale=None),
            stroke=_outline(alt),
        ),
        _layer(
            alt, "uncertain", "bar", **box, fill="transparent", stroke=GREY, strokeDash=[3, 3], strokeWidth=1
        ).encode(**at, x2="x2:Q"),
        _layer(alt, "count", "text", color=INK, fontSize=12).encode(
            **at, text="text:N", opacity=alt.Opacity("shade:Q", scale=None)
        ),
        _layer(alt, "heading", "text", color=INK, fontSize=12, **heading).encode(**at, text="text:N"),
        _names(alt).encode(**at, text="text:N"),
    ]


def trend(alt: Any) -> list[Any]:
    axis = {"labelColor": INK, "title": None}
    at = {
        "x": alt.X("text:O", axis=alt.Axis(**axis, labelAngle=0, labelOverlap="greedy", labelSeparation=14)),
        "y": alt.Y("y:Q", axis=alt.Axis(**axis, tickMinStep=1, format=",d")),
        "color": alt.Color("colour:N", scale=None),
    }
    return [
        _layer(alt, "point", "circle", size=70, opacity=1, strokeWidth=2).encode(**at, stroke=_outline(alt)),
        alt.Chart(alt.NamedData(_DATA)).mark_line(strokeWidth=2, aria=False).encode(**at),
    ][::-1]

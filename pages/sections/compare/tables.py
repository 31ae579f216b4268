"""Where two sources differ most. Each count opens its sentences in the panel."""

from textwrap import shorten
from typing import Any

import streamlit as st

from pages.sections.compare.selecting import link_to, select
from pages.widgets import components, url_state
from pages.widgets.figures.heatmap import NOTHING
from pages.widgets.section import section
from pages.widgets.text import plain
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.project import Project
from topiclens.project.compare.selection import Selection
from topiclens.project.compare.sides import Sides
from topiclens.project.labels.topics import guidelines
from topiclens.project.queues.filters import slicer_of

_PAIRS, _EXAMPLES, _ROWS = 5, 2, 10
_QUOTED = 220  # characters


def pairs_table(project: Project, sides: Sides) -> None:
    if not (pairs := sides.comparison.pairs[:_PAIRS]):
        return
    section("Commonest pairs", "A pair that keeps coming back often means that two guidelines overlap.")
    topics, texts = [*components.topics_data(project), NOTHING], [*guidelines(project), ""]
    rows = []
    for ours, theirs, count in pairs:
        examples = sides.comparison.cell(ours, theirs)[:_EXAMPLES].tolist()
        both = (sides.ours, ours), (sides.theirs, theirs)
        rows.append(
            {
                "count": count,
                "link": link_to(sides, Selection(cell=(ours, theirs))),
                "sides": [{"name": one.title, "topic": topics[at], "guideline": texts[at]} for one, at in both],
                "examples": [shorten(project.corpus.texts[at], _QUOTED, placeholder="…") for at in examples],
            }
        )
    components.show("mixups", {"pairs": rows}, on={"follow": select})


def sentiment_table(sides: Sides) -> None:
    if not sides.comparison.of_sentiment.sentences:
        return
    section("Sentiment", "Sentences, where both give a sentiment to the same topic.")
    rows = [
        [name, *(_count(sides, count, Selection(sentiments=(row, column))) for column, count in enumerate(counts))]
        for row, (name, counts) in enumerate(zip(SENTIMENTS, sides.comparison.sentiment_table.tolist(), strict=True))
    ]
    _table("sentiments", [f"{sides.ours.title} ↓  {sides.theirs.title} →", *SENTIMENTS], rows)


def topics_table(project: Project, sides: Sides) -> None:
    if not (found := [one for one in sides.comparison.by_topic if one.only_ours or one.only_theirs]):
        return
    section("By topic", "Those on which they differ most. Kappa is of that topic against all the others.")
    topics = components.topics_data(project)
    rows = [
        [
            topics[one.topic],
            *(f"{count:,}" for count in (one.both, one.only_ours, one.only_theirs)),
            _count(sides, one.only_ours + one.only_theirs, Selection(topic=one.topic)),
            "undefined" if one.kappa is None else f"{one.kappa:.3f}",
        ]
        for one in found[:_ROWS]
    ]
    columns = ["Topic", "Both", f"Only {sides.ours.title}", f"Only {sides.theirs.title}", "Differ", "Kappa"]
    _table("by-topic", columns, rows)


def slices_table(project: Project, sides: Sides) -> None:
    if not len(sides.comparison.disagreements):
        return
    slicer = slicer_of(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        section("By column", "Those that differ most, with small ones given less weight.")
        column = url_state.read_optional("across", slicer.columns) or slicer.columns[-1]
        binding = url_state.bound("across", column, then=lambda: url_state.forget("slice"), key=f"-{project.id}")
        st.selectbox("Column", slicer.columns, label_visibility="collapsed", width=190, **binding)
    if (slicing := slicer.by(column)).names_rows:
        st.caption(plain(slicing.caveat or ""))
        return
    rows = [
        [
            one.value,
            f"{one.sentences:,}",
            _count(sides, one.disagreements, Selection(slice=(column, one.value))),
            {"share": (share := one.disagreements / one.sentences), "text": f"{share:.1%}".rjust(6, "\u2007")},
        ]
        for one in sides.comparison.by_slice(slicing, _ROWS)
    ]
    _table("by-slice", [column, "Sentences", "Differ", "Share"], rows)


def _count(sides: Sides, count: int, selection: Selection) -> Any:
    return {"text": f"{count:,}", "link": link_to(sides, selection)} if count else "0"


def _table(key: str, columns: list[str], rows: list[list[Any]]) -> None:
    components.show("table", {"columns": columns, "rows": rows}, key=key, on={"follow": select})

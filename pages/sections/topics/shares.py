"""Topic shares and first-topic shares: the paper's Figure 1a."""

from typing import Any

import streamlit as st

from pages.widgets.figures.charts import INK, show_chart
from pages.widgets.figures.heatmap import note_left_out, shown_topics
from pages.widgets.section import section
from pages.widgets.text import counted
from topiclens.arrays import Ints
from topiclens.corpus.counts import opening_counts, sentence_counts
from topiclens.project import Project
from topiclens.project.labels.topic_styles import chart_order, topic_styles

_ROW_HEIGHT = 21


def shares_section(project: Project) -> None:
    sentences, openings = sentence_counts(project.corpus), opening_counts(project.corpus)
    topics = chart_order(project, shown_topics(sentences), sentences)
    gold = project.corpus.annotations
    labelled, documents = int(gold.is_labelled.sum()), int(gold.is_labelled[project.corpus.starts[:-1]].sum())
    says = f"Each topic's share of the {counted(labelled, 'labelled sentence')}."
    if project.corpus.allows_several:
        several, none = int((gold.sizes > 1).sum()), labelled - int((gold.sizes > 0).sum())
        says += f" Several topics: {several:,}. None: {none:,}."
    left, right = st.columns(2, gap="medium")
    with left.container(key="shares"):
        section("Topic shares", says)
        show_chart(_bars, _rows(project, topics, sentences, labelled), "Sentences")
    with right.container(key="openings"):
        section("First topics", f"The topic of the first sentence, in {counted(documents, 'document')}.")
        show_chart(_bars, _rows(project, topics, openings, documents), "Documents")
    note_left_out(sentences)


def _rows(project: Project, topics: list[int], counts: Ints, whole: int) -> list[tuple[str, str, int, float]]:
    shares, styles = counts / max(whole, 1), topic_styles(project)
    return [(styles[one].name, styles[one].colour, int(counts[one]), float(shares[one])) for one in topics]


def _bars(rows: list[tuple[str, str, int, float]], unit: str) -> Any:
    import altair as alt  # slow to import, and what stands above the chart need not wait for it
    import pandas as pd

    table = pd.DataFrame(rows, columns=["topic", "colour", "count", "share"])
    table["said"] = [f"{part:.1%}" if part >= 0.0005 else "<0.1%" if part else "–" for *_, part in rows]
    axis = alt.Axis(labelLimit=260, labelOverlap=False, labelColor=INK, labelFontSize=13, grid=False)
    room = alt.Scale(domain=[0, 1.14 * table["share"].max() or 1], nice=False)  # for the longest bar's figure
    base = alt.Chart(table).encode(
        x=alt.X("share:Q", axis=None, scale=room),
        y=alt.Y("topic:N", sort=None, title=None, axis=axis),
        tooltip=[alt.Tooltip("topic:N", title="Topic"), alt.Tooltip("count:Q", title=unit, format=",d")],
    )
    bars = base.mark_bar(cornerRadiusEnd=3, size=14).encode(color=alt.Color("colour:N", scale=None))
    figures = base.mark_text(align="left", dx=5, color=INK, fontSize=12).encode(text="said:N")
    return alt.layer(bars, figures).properties(height=_ROW_HEIGHT * len(rows) + 25)

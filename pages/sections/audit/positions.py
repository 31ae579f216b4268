"""The chart of where two topics' sentences stand in their documents."""

from typing import Any

from pages.widgets.figures.charts import INK, show_chart
from pages.widgets.section import section
from topiclens.analysis.topics.pairs import POSITION_BINS, position_counts
from topiclens.project import Project
from topiclens.project.labels.topic_styles import topic_styles


def positions_section(project: Project, pair: tuple[int, int]) -> None:
    section("Position", "Where in their documents each topic's sentences stand.")
    styles = topic_styles(project)
    counts = {one: position_counts(project.corpus, one).tolist() for one in pair}
    show_chart(_bars, [(styles[one].name, styles[one].colour, counts[one]) for one in pair])


def _bars(topics: list[tuple[str, str, list[int]]]) -> Any:
    import altair as alt  # slow to import, and the other tools need not wait for it
    import pandas as pd

    table = pd.DataFrame(
        {"topic": name, "start": at / POSITION_BINS, "stop": (at + 1) / POSITION_BINS, "sentences": count, "side": side}
        for side, (name, _, counts) in enumerate(topics)
        for at, count in enumerate(counts)
    )
    # The two topics' bars share each tenth.
    table["left"] = table["start"] + (0.08 + 0.42 * table["side"]) / POSITION_BINS
    table["right"] = table["left"] + 0.42 / POSITION_BINS
    colours = alt.Scale(domain=[name for name, *_ in topics], range=[colour for _, colour, _ in topics])
    ends = "datum.value == 0 ? 'start' : datum.value == 1 ? 'end' : format(datum.value, '.0%')"
    chart = alt.Chart(table, height=290).mark_rect(cornerRadiusTopLeft=2, cornerRadiusTopRight=2)
    return chart.encode(
        x=alt.X("left:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(labelExpr=ends, labelColor=INK)),
        x2="right:Q",
        y=alt.Y("sentences:Q", title="Sentences", axis=alt.Axis(labelColor=INK, titleColor=INK, tickMinStep=1)),
        y2=alt.datum(0),
        color=alt.Color(
            "topic:N", scale=colours, title=None, legend=alt.Legend(orient="top", labelColor=INK, labelLimit=260)
        ),
        tooltip=[alt.Tooltip("topic:N", title="Topic"), alt.Tooltip("sentences:Q", title="Sentences", format=",d")],
    )

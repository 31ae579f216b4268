"""Accuracy, and changes inside sentences, against α."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pages.sections.evaluate.scores import BASELINE
from pages.widgets.figures import tables
from pages.widgets.figures.charts import ACCENT, GREY, INK, show_chart
from pages.widgets.section import section
from topiclens.models.registry import MODELS
from topiclens.models.settings import ALPHAS, PAPER_ALPHA, alpha_text
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse

_TICKS = [0.0001, 0.01, 1, 100, 10_000]
_COUNT_TICKS = [0, *(step * 10**power for power in range(8) for step in (1, 3))]


def curves_section(project: Project, in_use: PredictionsInUse) -> None:
    changes, shifts = tables.changes_by_step(project, in_use)
    if not changes:
        return
    accuracies = {}
    for model in dict.fromkeys([in_use.model, BASELINE]):
        if all(steps := tables.step_scores(project, in_use, in_use.results_of(model))):
            accuracies[MODELS[model].title] = [scores.micro_f1 for scores in steps if scores]
    measure, says = tables.headline(project), "The share of sentences whose prediction is their gold label."
    section(f"{measure} against α", "Over every topic of every sentence." if project.corpus.allows_several else says)
    with st.container(key="accuracy-curve"):
        show_chart(_curves, accuracies, in_use.step, measure, False)
    section(
        "Changes against α",
        "Topic changes inside sentences, on a log scale; a boundary shift only misses a sentence's edge.",
    )
    counts = {"Changes": changes, "Boundary shifts": shifts}
    with st.container(key="changes-curve"):
        show_chart(_curves, counts, in_use.step, "Count", True)


def _curves(lines: Mapping[str, Sequence[float]], step: int, measure: str, are_counts: bool) -> Any:
    """The first of `lines` stands out, and the paper's α and the one at `step` are marked."""
    import altair as alt  # slow to import, and what stands above the chart need not wait for it
    import pandas as pd

    rows = [
        {"line": name, "alpha": alpha, "said": alpha_text(alpha), "value": value, "size": 70 if at == step else 14}
        for name, values in lines.items()
        for at, (alpha, value) in enumerate(zip(ALPHAS, values, strict=True))
    ]
    axis = alt.Axis(values=_TICKS, format=",~g", grid=False, labelFlush=False)
    x = alt.X("alpha:Q", title=None, scale=alt.Scale(type="log", nice=False, padding=10), axis=axis)
    spelling = ",d" if are_counts else ".1~%"
    y = alt.Y("value:Q", title=None).scale(zero=False).axis(format=spelling, tickCount=5)
    if are_counts:  # they span orders of magnitude, and may be 0
        y = y.scale(type="symlog", zero=False, nice=False, padding=8).axis(format=spelling, values=_COUNT_TICKS)
    colours = alt.Scale(domain=list(lines), range=[ACCENT, GREY])
    legend = alt.Legend(orient="bottom", title=None, symbolType="stroke", offset=4)
    base = alt.Chart(pd.DataFrame(rows)).encode(
        x=x,
        y=y,
        color=alt.Color("line:N", scale=colours, legend=legend),
    )
    dashes = alt.StrokeDash("line:N", scale=alt.Scale(domain=list(lines), range=[[1, 0], [5, 3]]), legend=legend)
    tooltip = [alt.Tooltip("said:N", title="α"), alt.Tooltip("value:Q", title=measure, format=spelling)]
    layers = [
        base.mark_line(strokeWidth=2).encode(strokeDash=dashes),
        base.mark_circle(opacity=1).encode(size=alt.Size("size:Q", scale=None), tooltip=tooltip),
    ]
    marks = {PAPER_ALPHA: "paper's α"}
    marks[ALPHAS[step]] = f"now: {marks.get(ALPHAS[step], alpha_text(ALPHAS[step]))}"
    for alpha, said in marks.items():
        # The paper's name stands a line higher when the other would run into it.
        lift = -20 if alpha == PAPER_ALPHA and PAPER_ALPHA < ALPHAS[step] < 0.1 else -8
        mark = alt.Chart(pd.DataFrame([{"alpha": alpha, "said": said}])).encode(x=x)
        align: Any = "right" if alpha > 1000 else "left"
        layers.append(mark.mark_rule(color=GREY, strokeDash=[2, 3]))
        layers.append(mark.mark_text(align=align, color=INK, dy=lift).encode(text="said:N", y=alt.value(0)))
    return alt.layer(*layers).properties(height=235)

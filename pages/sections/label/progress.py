"""How far the labelling has come, and predictions for the rest."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import components, url_state
from pages.widgets.actions import do, on_click
from pages.widgets.export import offer_model
from pages.widgets.figures.charts import ACCENT, show_chart
from pages.widgets.progress import awaited
from pages.widgets.section import section
from pages.widgets.text import counted
from topiclens.analysis.active_learning.choosing import RANDOM_EVERY
from topiclens.analysis.active_learning.curve import Point
from topiclens.analysis.active_learning.guess import Guess
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.models.settings import FEWEST_TO_CALIBRATE
from topiclens.project import Project, Right
from topiclens.project.predictions.guessing import exact_guess
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues import labelling, rest

_PERCENTS = [str(percent) for percent in range(101)]
_USUAL_CONFIDENCE = 70


def least_confidence() -> int:
    return int(url_state.read_optional("confidence", _PERCENTS) or _USUAL_CONFIDENCE)


def progress_section(project: Project, in_use: PredictionsInUse) -> None:
    if (guess := awaited(exact_guess(project))) is None:
        return
    left, right = st.columns([3, 2], gap="large")
    with right:
        _topics(project, guess)
        offer_model(project, in_use, is_guess=True)
    with left:
        section(
            "How often the guess is right",
            "On sentences that the queue drew at random.",
            f"That is one in {RANDOM_EVERY}: the others are "
            "chosen for being hard. No model is scored on a label that it has seen."
            + " A guess is right if it has all of a sentence's topics, and no other."
            * project.corpus.allows_several,
        )
        if (points := awaited(labelling.curve(project), place="-curve")) is not None:
            _curve(project, points)
            _rest(project, guess, points[-1] if points else None)


def _curve(project: Project, points: list[Point]) -> None:
    share = labelling.random_share(project)
    if share.is_held_up:
        st.caption("A random sentence was skipped, so later ones do not count yet. The queue will offer it again.")
    if not points:
        more = RANDOM_EVERY * (labelling.FEWEST_RANDOM - len(share.labelled))
        st.info(f"Label about {more} more sentences in the queue for a first score.")
        return
    now = points[-1].accuracy()
    st.markdown(
        f"**{now.share:.0%} right** with {counted(points[-1].labels, 'label')}: {now.right} of {now.scored} random "
        f"sentences. The {CONFIDENCE:.0%} interval is {now.low:.0%} to {now.high:.0%}."
    )
    show_chart(_chart, [(point.labels, one.share, one.low, one.high) for point in points for one in [point.accuracy()]])


def _chart(points: list[tuple[int, float, float, float]]) -> Any:
    import altair as alt  # slow to import
    import pandas as pd

    rows = pd.DataFrame(points, columns=["labels", "share", "low", "high"])
    base = alt.Chart(rows).encode(x=alt.X("labels:Q", title="Labels").axis(grid=False, tickMinStep=1))
    y = partial(alt.Y, title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5))
    tooltip = [alt.Tooltip("labels:Q", title="Labels"), alt.Tooltip("share:Q", title="Right", format=".0%")]
    return alt.layer(
        base.mark_area(color=ACCENT, opacity=0.15).encode(y=y("low:Q"), y2="high:Q"),
        base.mark_line(color=ACCENT).encode(y=y("share:Q")),
        base.mark_circle(color=ACCENT, size=60, opacity=1).encode(y=y("share:Q"), tooltip=tooltip),
    ).properties(height=190, description="The learning curve")


def _rest(project: Project, guess: Guess, point: Point | None) -> None:
    section("Label the rest", "As predictions, each with its probability. None is gold until someone confirms it.")
    if point is None or not rest.has_probabilities(guess):
        st.info(f"This takes a score, and about {FEWEST_TO_CALIBRATE} labels to learn the probabilities from.")
        return

    def keep(percent: Any) -> None:
        if str(percent) in _PERCENTS:
            url_state.write("confidence", str(percent))

    def predict(percent: Any) -> None:
        keep(percent)
        do(partial(rest.label_the_rest, project, guess, least_confidence()))

    def review(percent: Any) -> None:
        keep(percent)
        url_state.write("section", "unsure")

    may_store = project.reviewer.may(Right.MANAGE_CORPORA)
    data = {
        "counts": rest.by_confidence(project, guess).tolist(),
        "scores": [point.accuracy(percent) for percent in range(len(_PERCENTS))],
        "percent": least_confidence(),
        "mayStore": may_store,
    }
    components.show("confidence", data, on={"keep": keep, "predict": predict, "review": review})
    if stored := rest.predicted(project):
        with st.container(key="undo-note", horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Predictions are stored for {counted(stored, 'sentence')}.**", width="stretch")
            st.button("Export", on_click=url_state.go, args=["audit"], kwargs={"tool": "export"})
            st.button("Withdraw them", disabled=not may_store, **on_click(partial(rest.withdraw_predictions, project)))


def _topics(project: Project, guess: Guess) -> None:
    counts, topics = labelling.topic_counts(project, guess), components.topics_data(project)
    most = max(1, *(one.labelled for one in counts))
    lacking = sum(one.labelled == 0 for one in counts)
    section("Topics", f"{lacking} of {len(counts)} have no label yet." if lacking else "Every topic has a label.")
    rows = [
        [topics[one.topic], {"text": f"{one.labelled:,}", "share": one.labelled / most}, f"{one.guessed:,}"]
        for one in sorted(counts, key=lambda one: -one.labelled)
    ]
    components.show("table", {"columns": ["Topic", "Labelled", "Guessed"], "rows": rows}, key="topic-counts")

"""The blind random sample."""

from functools import partial

import streamlit as st

from pages.sections.audit.queues import EXPORT_BUTTON
from pages.widgets import components
from pages.widgets.reading.queue import show_queue
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.quality.sampling import error_rates
from topiclens.project.quality.verdict import why_waiting
from topiclens.project.queues.contents import sample_queue


def sample_tool(project: Project, in_use: PredictionsInUse) -> None:
    if not (queue := sample_queue(project)).items:
        st.info("No sentence was imported with a label, so there is no error rate to estimate.", icon=":material/info:")
        return
    st.markdown(
        "Give each highlighted sentence its topic. The existing label and the model are hidden, and your answers "
        "change no label. A hundred give a first estimate."
    )
    # On request only: a figure that moved with each answer would give the hidden labels away.
    buttons = {"Show the estimate": partial(st.session_state.update, wants_estimate=True), **EXPORT_BUTTON}
    show_queue(project, in_use, queue, context=2, buttons=buttons)
    if st.session_state.pop("wants_estimate", False):
        st.dialog("Estimated error rate", width="medium")(_estimate)(project)


def _estimate(project: Project) -> None:
    if (rates := error_rates(project)) is None:
        st.info(why_waiting(project) or "Label some sentences of the sample first.", icon=":material/info:")
        return
    cards = [
        {
            "title": title,
            "rows": [["Wrong", f"{one.rate:.1%}", f"{one.wrong:,} of {one.answered:,}"]],
            "note": f"{CONFIDENCE:.0%} confidence interval: {one.low:.1%} to {one.high:.1%}",
        }
        for title, one in (("Imported labels", rates.imported), ("Current labels", rates.current))
    ]
    components.show("evidence", {"cards": cards}, key="estimate")
    st.caption(
        "A label counts as wrong if it differs from your answer, so your own slips count too. "
        + (f"Answers of “unsure” or “set aside” ({rates.unsure:,}) are left out. " if rates.unsure else "")
        + "Correcting sentences because the sample showed them would make the current rate look better than it is."
    )

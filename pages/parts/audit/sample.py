"""The blind random sample."""

from functools import partial

import streamlit as st

from pages.parts import components
from pages.parts.audit.export import EXPORT_BUTTON
from pages.parts.queue import show_queue
from pages.parts.view import View
from topiclens.analysis.error_rate import CONFIDENCE
from topiclens.store.log import SAMPLE
from topiclens.store.queues import QueueItem
from topiclens.store.sampling import error_rates, sample_of


def sample_tool(view: View) -> None:
    if not len(sentences := sample_of(view.ledger)):
        st.info("No sentence was imported with a label, so there is no error rate to estimate.", icon=":material/info:")
        return
    st.markdown(
        "Give each highlighted sentence its topic. The existing label and the model are hidden, and your answers "
        "change no label. A hundred give a first estimate."
    )
    # On request only: a figure that moved with each answer would give the hidden labels away.
    buttons = {"Show the estimate": partial(st.session_state.update, wants_estimate=True), **EXPORT_BUTTON}
    items = [QueueItem(range(at, at + 1)) for at in sentences.tolist()]
    show_queue(view, SAMPLE, "", items, context=2, buttons=buttons)
    if st.session_state.pop("wants_estimate", False):
        st.dialog("Estimated error rate", width="medium")(_estimate)(view)


def _estimate(view: View) -> None:
    if (rates := error_rates(view.ledger)) is None:
        st.info("Label some sentences of the sample first.", icon=":material/info:")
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
        + (f"Answers of “unsure” ({rates.unsure:,}) are left out. " if rates.unsure else "")
        + "Correcting sentences because the sample showed them would make the current rate look better than it is."
    )

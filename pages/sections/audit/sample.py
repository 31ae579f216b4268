"""The blind random sample."""

from functools import partial

import streamlit as st

from pages.sections.audit.queues import EXPORT_BUTTON
from pages.widgets import components, dialogs
from pages.widgets.reading.queue import show_queue
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.analysis.quality.error_rate import Estimate
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.quality.sampling import error_rates
from topiclens.project.quality.verdict import why_waiting
from topiclens.project.queues.contents import sample_queue


def sample_tool(project: Project, in_use: PredictionsInUse) -> None:
    if not (queue := sample_queue(project)).items:
        st.info(
            "No sentence was imported with a label, so there is no error rate. Import a labelled file.",
            icon=":material/info:",
        )
        return
    asked = "all its topics, or none" if project.corpus.allows_several else "its topic"
    asked += ", with the sentiment" * project.corpus.has_sentiment
    st.markdown(f"Give each highlighted sentence {asked}. A hundred give a first estimate, and change no label.")
    # On request only: a figure that moved with each answer would give the hidden labels away.
    buttons = {"Show the estimate": partial(dialogs.ask_for, "estimate"), **EXPORT_BUTTON}
    show_queue(project, in_use, queue, context=2, buttons=buttons)
    dialogs.show("estimate", "Estimated error rate", lambda: _estimate(project), "medium")


def _estimate(project: Project) -> None:
    if (rates := error_rates(project)) is None:
        st.info(why_waiting(project) or "Label some sentences of the sample first.", icon=":material/info:")
        return
    cards = [
        _card(title, one, rates.details(of_current), project.corpus.allows_several)
        for title, one, of_current in (
            ("Imported labels", rates.imported, False),
            ("Current labels", rates.current, True),
        )
    ]
    components.show("evidence", {"cards": cards}, key="estimate")
    st.caption(
        "A label counts as wrong if it differs from your answer, so your own slips count too.",
        help="One sentence can have several kinds of error. " * project.corpus.allows_several
        + "Sentiment counts apart, where both give one to the same topic. " * any(rates.sentiment)
        + (f"Answers of “unsure” or “set aside” ({rates.unsure:,}) are left out. " if rates.unsure else "")
        + "Correcting sentences because the sample showed them would make the current rate look better than it is.",
    )


def _card(title: str, rate: Estimate, details: list[tuple[str, Estimate]], has_sets: bool) -> dict[str, object]:
    def row(name: str, count: int, whole: int) -> list[str]:
        return [name, f"{count / whole:.1%}", f"{count:,} of {whole:,}"]

    rows = [row("Exact agreement", rate.answered - rate.wrong, rate.answered)] * has_sets
    rows += [row(name, one.wrong, one.answered) for name, one in [("Wrong", rate), *details]]
    note = f"{CONFIDENCE:.0%} confidence interval{' of “Wrong”' * (len(rows) > 1)}: {rate.low:.1%} to {rate.high:.1%}"
    return {"title": title, "rows": rows, "note": note}

"""The queues of likely errors, twins, sentiments and mixed sentences."""

from functools import cache, partial

import streamlit as st

from pages.widgets import url_state
from pages.widgets.filters import queue_filter, say_empty
from pages.widgets.progress import awaited
from pages.widgets.reading.queue import show_queue
from topiclens.analysis.sentence_predictions import SentencePrediction
from topiclens.jobs.document_predictions import read_out_of_fold
from topiclens.models.settings import ALPHAS
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.predictions.judging import why_ranked
from topiclens.project.predictions.merged import merged_predictions
from topiclens.project.queues.contents import errors_queue, mixed_queue, sentiment_queue, twins_queue

EXPORT_BUTTON = {"Export and report": partial(url_state.go, "audit", tool="export")}


def errors_tool(project: Project, in_use: PredictionsInUse) -> None:
    chosen = queue_filter(project, by_suggestion=True)
    if (queue := awaited(errors_queue(project, in_use, chosen))) is None:
        return
    in_use.results.job.ensure()
    if queue.items:
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    else:
        say_empty(chosen, "No label looks wrong. The blind sample can tell how many are.")


def twins_tool(project: Project, in_use: PredictionsInUse) -> None:
    chosen = queue_filter(project)
    if (queue := awaited(twins_queue(project, in_use, chosen))) is None:
        return
    if queue.items:
        st.caption("Twins have the same words, or nearly. Their context may still give them different topics.")
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    else:
        say_empty(chosen, "Sentences with the same words, or nearly, have the same labels.")


def sentiment_tool(project: Project, in_use: PredictionsInUse) -> None:
    chosen = queue_filter(project)
    if (queue := awaited(sentiment_queue(project, in_use, chosen))) is None:
        return
    if queue.items:
        st.caption("**a** accepts the suggested sentiment, **Enter** keeps the label, and **'** tries the others.")
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    elif in_use.trained_corpus.has_sentiment:
        say_empty(chosen, "No sentiment looks wrong.")
    else:
        say_empty(chosen, "The models have seen no sentiment yet. Give some with **'** in the reader, then retrain.")


def mixed_tool(project: Project, in_use: PredictionsInUse) -> None:
    chosen = queue_filter(project)
    if (queue := awaited(mixed_queue(project, in_use, chosen))) is None:
        return
    in_use.results.job.ensure()
    if not queue.items:
        why = "No sentence looks mixed." if in_use.results.sequential else "This model gives each sentence one topic."
        say_empty(chosen, why)
        return

    @cache
    def readings(document: int) -> list[SentencePrediction] | None:
        read = read_out_of_fold(in_use.results, project.corpus, document, ALPHAS[:1], "posterior")
        return read and merged_predictions(read, project.gold.merges)

    keys = "**+** accepts a change, **−** rejects it, and **,** and **.** move it by a word."
    predictions = in_use.results.predictions()
    st.caption(keys if predictions and predictions.is_calibrated.all() else f"{keys} {why_ranked(project, in_use)}")
    show_queue(project, in_use, queue, readings=readings, buttons=EXPORT_BUTTON)

"""The queues of likely errors, near-duplicates, sentiments and mixed sentences."""

from functools import cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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

_ONE_TOPIC = "This model gives each sentence one topic. Choose another under Settings."

EXPORT_BUTTON = {"Export and report": partial(url_state.go, "audit", tool="export")}


def errors_tool(project: Project, in_use: PredictionsInUse, row: DeltaGenerator) -> None:
    chosen = queue_filter(project, row, by_suggestion=True)
    if (queue := awaited(errors_queue(project, in_use, chosen))) is None:
        return
    in_use.results.job.ensure()
    if queue.items:
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    else:
        say_empty(chosen, "No label looks wrong. The blind sample can tell how many are.")


def twins_tool(project: Project, in_use: PredictionsInUse, row: DeltaGenerator) -> None:
    chosen = queue_filter(project, row)
    if (queue := awaited(twins_queue(project, in_use, chosen))) is None:
        return
    if queue.items:
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    else:
        say_empty(chosen, "Sentences with the same words, or nearly, have the same labels. Try the likely errors.")


def sentiment_tool(project: Project, in_use: PredictionsInUse, row: DeltaGenerator) -> None:
    chosen = queue_filter(project, row)
    if (queue := awaited(sentiment_queue(project, in_use, chosen))) is None:
        return
    if queue.items:
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    elif in_use.trained_corpus.has_sentiment:
        say_empty(chosen, "No sentiment looks wrong. Try the likely errors.")
    else:
        say_empty(chosen, "The models have seen no sentiment yet. Give some with **'** in the reader, then retrain.")


def mixed_tool(project: Project, in_use: PredictionsInUse, row: DeltaGenerator) -> None:
    chosen = queue_filter(project, row)
    if (queue := awaited(mixed_queue(project, in_use, chosen))) is None:
        return
    in_use.results.job.ensure()
    if not queue.items:
        why = "The model sees no change of topic inside a sentence." if in_use.results.sequential else _ONE_TOPIC
        say_empty(chosen, why)
        return

    @cache
    def readings(document: int) -> list[SentencePrediction] | None:
        read = read_out_of_fold(in_use.results, project.corpus, document, ALPHAS[:1], "posterior")
        return read and merged_predictions(read, project.gold.merges)

    predictions = in_use.results.predictions()
    if not (predictions and predictions.is_calibrated.all()):
        with row:
            st.caption("Changes are ranked from weak to strong.", help=why_ranked(project, in_use), width="content")
    show_queue(project, in_use, queue, readings=readings, buttons=EXPORT_BUTTON)

"""The queue that teaches the model, and that of the sentences that it is least sure of."""

from collections.abc import Callable
from uuid import uuid4

import numpy as np
import streamlit as st

from pages.sections.label.progress import least_confidence
from pages.widgets import url_state
from pages.widgets.current import page_state
from pages.widgets.reading.guess import current_guess
from pages.widgets.reading.queue import show_queue
from pages.widgets.reading.reader import guess_data
from topiclens.analysis.active_learning.guess import Guess
from topiclens.project import Project
from topiclens.project.origins import LABELLING
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.predictions.merged import merged_predictions
from topiclens.project.queues.contents import Queue
from topiclens.project.queues.labelling import dealt_further
from topiclens.project.queues.rest import unsure_queue

_CONTEXT = 2
_READ_TOGETHER = 40  # items
_PROGRESS = {"See the progress": lambda: url_state.write("section", "progress")}


def queue_section(project: Project, in_use: PredictionsInUse) -> None:
    _choose_order("queue")
    if (guess := current_guess(project)) is None:
        return
    queue = _held(project, "queue", lambda: Queue(LABELLING, [], {"visit": uuid4().hex}))

    def grow(wanted: int) -> Queue:
        grown = dealt_further(project, guess, queue, wanted)
        page_state()["labelling"] = page_state()["labelling"][0], grown
        guess.decode(project.corpus.document_of[[*grown.item_of][-_READ_TOGETHER:]].tolist())
        return grown

    is_labelled = project.gold.corpus.annotations.is_labelled.copy()
    is_labelled[[*queue.item_of]] = False  # the reader counts those itself, at each key
    _show(project, in_use, guess, queue, grow, labelledElsewhere=int(np.count_nonzero(is_labelled)))


def unsure_section(project: Project, in_use: PredictionsInUse) -> None:
    _choose_order("unsure")
    if (guess := current_guess(project)) is None:
        return
    least = least_confidence()
    queue = _held(project, f"unsure {least}", lambda: unsure_queue(project, guess, least, visit=uuid4().hex))
    if not queue.items:
        st.info(f"The model is at least {least}% sure of every open sentence. Store its guesses under **Finish**.")
        return
    _show(project, in_use, guess, queue, None)


def _choose_order(chosen: str) -> None:
    titles = {"queue": "What teaches most", "unsure": f"The least sure, below {least_confidence()}%"}
    binding = url_state.bound("section", chosen, key="-order")
    st.selectbox("Ask for", titles, format_func=titles.__getitem__, label_visibility="collapsed", width=240, **binding)


def forget_queue() -> None:
    page_state().pop("labelling", None)


def _held(project: Project, name: str, make: Callable[[], Queue]) -> Queue:
    """The same queue for as long as the visitor stays in it."""
    place = project.workspace.database.uid, project.version.id, name
    if page_state().get("labelling", [None])[0] != place:
        page_state()["labelling"] = place, make()
    queue: Queue = page_state()["labelling"][1]
    return queue


def _show(
    project: Project,
    in_use: PredictionsInUse,
    guess: Guess,
    queue: Queue,
    grow: Callable[[int], Queue] | None,
    **more: int,
) -> None:
    show_queue(
        project,
        in_use,
        queue,
        readings=lambda document: merged_predictions(guess.predictions(document), project.gold.merges),
        context=_CONTEXT,
        buttons=_PROGRESS,
        grow=grow,
        guess=guess_data(guess, **more),
    )

"""The guess of a corpus that is being labelled, as pages wait for it."""

import streamlit as st

from pages.widgets.progress import awaited, rerun_when_ready
from pages.widgets.text import counted
from topiclens.analysis.active_learning.guess import Guess
from topiclens.project import Project
from topiclens.project.predictions.guessing import latest_guess


def current_guess(project: Project) -> Guess | None:
    """The latest. The page runs again when a newer one is there, and shows progress only before the first."""
    guess, coming = latest_guess(project)
    with st.container(key="progress-guessing"):  # always there, to keep what follows in its place
        if coming and (guess is None or coming.job.status().state in ("failed", "cancelled")):
            awaited(coming, place="-first")
        elif coming:
            rerun_when_ready(coming.job, coming.needed, "next-guess")
    return guess


def guess_source(guess: Guess) -> str:
    labels = int(guess.corpus.annotations.is_labelled.sum())
    return f"from {counted(labels, 'label')}" if labels else "from names and descriptions"

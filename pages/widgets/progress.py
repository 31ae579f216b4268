"""Slow work as a page shows it: in the background, or while the page waits."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import streamlit as st

from pages.server.visit import Visit
from pages.server.waits import Foreground, Wait, in_foreground, news
from pages.widgets import components
from pages.widgets.current import current_visit
from pages.widgets.text import plain
from topiclens.jobs.job import Job
from topiclens.jobs.task import Task
from topiclens.project import Right
from topiclens.project.predictions.in_use import Pending

_Answer = TypeVar("_Answer")
_Work = Job | Task[Any]


def watch(job: Job, needed: Callable[[], object], *, place: str = "") -> None:
    """Keep `job` going. Show its progress while `needed()` is None, and rerun the page when it no longer is.

    Call it before drawing what is needed, so that a result which arrives in between is not missed.
    `place` tells apart two places of a page that watch the same job.
    """
    # `needed` first: finding a damaged file removes it, and the job then makes it again.
    _show(job, needed, needed() is None, place + job.name)


def awaited(answer: _Answer | Pending, place: str = "") -> _Answer | None:
    """The answer, or None and the progress of the work that it waits for."""
    if isinstance(answer, Pending):
        _show(answer.job, answer.needed, True, place + answer.job.name)
        return None
    st.container(key=f"progress-over{place}")  # keeps what follows in its place
    return answer


def _show(job: _Work, needed: Callable[[], object], is_missing: bool, key: str) -> None:
    status = job.ensure()
    with st.container(key=f"progress-{key}", horizontal=True, vertical_alignment="center"):
        if not is_missing:
            return
        if status.needs_labels:
            advice = "The **Label** page starts from a list of topics. Once there are labels, choose **Retrain now**."
            st.info(f"No predictions. {plain(status.message)} {advice}", icon=":material/info:")
        elif status.state == "failed":
            st.info(f"No predictions. {plain(status.message)}", icon=":material/info:")
            st.button("Try again", key=f"retry-{key}", on_click=_restart, args=[job])
        elif status.state == "cancelled":
            st.caption("This work was cancelled.", width="content")
            st.button("Resume", key=f"resume-{key}", on_click=_restart, args=[job])
        else:
            rerun_when_ready(job, needed, key, news(status))
            if current_visit().reviewer.may(Right.DIRECT_TRAINING):
                st.button("Cancel", key=f"cancel-{key}", on_click=job.cancel)


def watch_in_turn(*needs: tuple[Job, Callable[[], object]], place: str = "") -> None:
    """`watch` the first of `needs` that is missing, so that a page fills in part by part under one progress bar."""
    for job, needed in needs:
        if needed() is None:
            watch(job, needed, place=place)
            return
        job.ensure()
    watch(*needs[-1], place=place)  # its empty container keeps what follows in its place


def rerun_when_ready(job: _Work, needed: Callable[[], object], key: str, bar: dict[str, Any] | None = None) -> None:
    """Rerun the page when `needed()` is there, or `job` has stopped. Draws nothing, unless given a `bar`."""
    st.session_state["waits"].append(wait := Wait(job, needed))  # alive until the next run
    components.show("progress", {"token": wait.token, "bar": bar}, key=f"progress-{key}", on={"over": lambda _: None})


def working(message: str) -> AbstractContextManager[None]:
    """For slow work in a run or a callback. After a second, a bar over the page shows its phases, and offers Cancel."""
    return in_foreground(_foreground().token, message)


def mount_working_bar() -> None:
    components.show("working", {"token": _foreground().token})


def _foreground() -> Foreground:
    tab: Foreground = st.session_state.setdefault("foreground", Foreground())
    return tab


def warn_of_full_disk(visit: Visit) -> None:
    place = st.container(key="progress-full-disk")  # always there, to keep what follows in its place
    if warning := visit.workspace.database.warning():
        advice = "You can still read and download. Edits wait in this browser until they can be saved."
        place.warning(f"{plain(warning)} {advice}", icon=":material/warning:")


def forget_waits() -> None:
    st.session_state["waits"] = []


def _restart(job: _Work) -> None:
    job.restart()

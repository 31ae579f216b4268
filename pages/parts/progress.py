"""Background work as a page shows it."""

import time
from collections.abc import Callable

import streamlit as st

from pages.parts.text import plain
from pages.parts.view import current_visit
from topiclens.jobs.job import Job

_POLL_SECONDS = 0.5


def watch(job: Job, needed: Callable[[], object], *, cancellable: bool = False, place: str = "") -> None:
    """Keep `job` going. Show its progress while `needed()` is None, and rerun the page when it no longer is.

    Call it before drawing what is needed, so that a result which arrives in between is not missed.
    `place` tells apart two places of a page that watch the same job.
    """
    key = place + job.folder.name
    is_missing = needed() is None  # first: finding a damaged file removes it, and the job then makes it again
    status = job.ensure()
    with st.container(key=f"progress-{key}"):
        if not is_missing:
            return
        if status.state == "failed":
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info(f"No predictions. {plain(status.message)}", icon=":material/info:")
                st.button("Try again", key=f"retry-{key}", on_click=_restart, args=[job])
        elif status.state == "cancelled":
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption("This work was cancelled.", width="content")
                st.button("Resume", key=f"resume-{key}", on_click=_restart, args=[job])
        else:
            _poll(job, needed, cancellable or job.slow, key)


def watch_in_turn(*needs: tuple[Job, Callable[[], object]], place: str = "") -> None:
    """`watch` the first of `needs` that is missing, so that a page fills in part by part under one progress bar."""
    for job, needed in needs:
        if needed() is None:
            watch(job, needed, place=place)
            return
        job.ensure()
    watch(*needs[-1], place=place)  # its empty container keeps what follows in its place


def _restart(job: Job) -> None:
    job.restart()


@st.fragment(run_every=_POLL_SECONDS)
def _poll(job: Job, needed: Callable[[], object], cancellable: bool, key: str) -> None:
    is_demo = current_visit().mode == "demo"  # where other visitors may be waiting for the same work
    if needed() is not None or (status := job.ensure()).state in ("failed", "cancelled"):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # The bar moves only fold by fold, so a clock shows that the work goes on.
        seconds = int(time.time() - status.since) if status.since else 0
        clock = f" {seconds // 60}:{seconds % 60:02}" if seconds >= 2 else ""
        st.progress(status.done, f"{plain(status.message or 'Loading')}…{clock}")
        if cancellable and not is_demo:
            st.button("Cancel", key=f"cancel-{key}", on_click=job.cancel)

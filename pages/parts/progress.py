"""Background work as a page shows it."""

from collections.abc import Callable

import streamlit as st

from pages.parts.text import plain
from pages.parts.view import current_visit
from topiclens.jobs.job import Job

_POLL_SECONDS = 0.5


def watch(job: Job, needed: Callable[[], object], *, cancellable: bool = False) -> None:
    """Keep `job` going. Show its progress while `needed()` is None, and rerun the page when it no longer is.

    Call it before drawing what is needed, so that a result which arrives in between is not missed.
    """
    is_missing = needed() is None  # first: finding a damaged file removes it, and the job then makes it again
    status = job.ensure()
    with st.container(key=f"progress-{job.folder.name}"):
        if not is_missing:
            return
        if status.state == "failed":
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info(f"No predictions. {plain(status.message)}", icon=":material/info:")
                st.button("Try again", key=f"retry-{job.folder.name}", on_click=_restart, args=[job])
        elif status.state == "cancelled":
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption("This work was cancelled.", width="content")
                st.button("Resume", key=f"resume-{job.folder.name}", on_click=_restart, args=[job])
        else:
            _poll(job, needed, cancellable or job.slow)


def watch_in_turn(*needs: tuple[Job, Callable[[], object]]) -> None:
    """`watch` the first of `needs` that is missing, so that a page fills in part by part under one progress bar."""
    for job, needed in needs:
        if needed() is None:
            watch(job, needed)
            return
        job.ensure()
    watch(*needs[-1])  # its empty container keeps what follows in its place


def _restart(job: Job) -> None:
    job.restart()


@st.fragment(run_every=_POLL_SECONDS)
def _poll(job: Job, needed: Callable[[], object], cancellable: bool) -> None:
    is_demo = current_visit().mode == "demo"  # where other visitors may be waiting for the same work
    if needed() is not None or (status := job.ensure()).state in ("failed", "cancelled"):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(status.done, f"{plain(status.message or 'Loading')}…")
        if cancellable and not is_demo:
            st.button("Cancel", key=f"cancel-{job.folder.name}", on_click=job.cancel)

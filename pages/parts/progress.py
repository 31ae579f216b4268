"""Background work as a page shows it. The browser asks a route for news: a rerun for each would hold up keys."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from pages.parts import components
from pages.parts.text import plain
from pages.parts.view import current_visit
from pages.parts.visit import Visit
from topiclens.jobs.job import Job, Status


@dataclass(frozen=True)
class _Wait:
    job: Job
    needed: Callable[[], object]


_waits: WeakValueDictionary[str, _Wait] = WeakValueDictionary()
"""By the token that the browser was given. The visitor's state keeps them alive until the next run."""


def watch(job: Job, needed: Callable[[], object], *, cancellable: bool = False, place: str = "") -> None:
    """Keep `job` going. Show its progress while `needed()` is None, and rerun the page when it no longer is.

    Call it before drawing what is needed, so that a result which arrives in between is not missed.
    `place` tells apart two places of a page that watch the same job.
    """
    key = place + job.folder.name
    is_missing = needed() is None  # first: finding a damaged file removes it, and the job then makes it again
    status = job.ensure()
    with st.container(key=f"progress-{key}", horizontal=True, vertical_alignment="center"):
        if not is_missing:
            return
        if status.needs_labels:
            advice = "Label more sentences on the Review page, and then choose **Retrain now**."
            st.info(f"No predictions. {plain(status.message)} {advice}", icon=":material/info:")
        elif status.state == "failed":
            st.info(f"No predictions. {plain(status.message)}", icon=":material/info:")
            st.button("Try again", key=f"retry-{key}", on_click=_restart, args=[job])
        elif status.state == "cancelled":
            st.caption("This work was cancelled.", width="content")
            st.button("Resume", key=f"resume-{key}", on_click=_restart, args=[job])
        else:
            rerun_when_ready(job, needed, key, _news(status))
            if (cancellable or job.slow) and current_visit().may_direct_training:
                st.button("Cancel", key=f"cancel-{key}", on_click=job.cancel)


def watch_in_turn(*needs: tuple[Job, Callable[[], object]], place: str = "") -> None:
    """`watch` the first of `needs` that is missing, so that a page fills in part by part under one progress bar."""
    for job, needed in needs:
        if needed() is None:
            watch(job, needed, place=place)
            return
        job.ensure()
    watch(*needs[-1], place=place)  # its empty container keeps what follows in its place


def rerun_when_ready(job: Job, needed: Callable[[], object], key: str, bar: dict[str, Any] | None = None) -> None:
    """Rerun the page when `needed()` is there, or `job` has stopped. Draws nothing, unless given a `bar`."""
    token = secrets.token_hex(12)
    _waits[token] = wait = _Wait(job, needed)
    st.session_state["waits"].append(wait)
    components.show("progress", {"token": token, "bar": bar}, key=f"progress-{key}", on={"over": lambda _: None})


def forget_waits() -> None:
    st.session_state["waits"] = []


def report_progress(_: Visit, message: dict[str, Any]) -> dict[str, Any]:
    """For `progress.js`. A token of an earlier run gets no news, since the page has a new one on its way."""
    if (wait := _waits.get(message["token"])) is None:
        return {}
    if wait.needed() is not None or (status := wait.job.ensure()).state in ("failed", "cancelled"):
        return {"isOver": True}
    return {"bar": _news(status)}


def _news(status: Status) -> dict[str, Any]:
    seconds = int(time.time() - status.since) if status.since else 0
    return {"message": status.message or "Loading", "done": status.done, "seconds": seconds}


def _restart(job: Job) -> None:
    job.restart()

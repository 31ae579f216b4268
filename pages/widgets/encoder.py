"""The sentence encoder in the header: its switch, and how far the encoding is."""

from functools import cache, partial

import streamlit as st

from pages.server.waits import news
from pages.widgets.actions import on_click_in, on_switch
from pages.widgets.progress import rerun_when_ready
from pages.widgets.text import plain
from topiclens.encoder.sources import DEFAULT_ENCODER, DEFAULT_MEGABYTES, DEFAULT_REPOSITORY
from topiclens.project import Project, Right
from topiclens.project.predictions import encoding

_PURPOSE = "It lets ME+HMM+ and the audit judge sentences by their meaning as well as their words."
_DOWNLOAD = f"{DEFAULT_REPOSITORY} ({DEFAULT_MEGABYTES} MB) from the Hugging Face hub"


def switch(project: Project) -> None:
    name, served = encoding.switched_encoder(project), encoding.served_encoder()
    may_switch = project.reviewer.may(Right.SWITCH_ENCODER) and served is not None

    def turn(is_on: bool) -> None:
        (encoding.switch_on if is_on else encoding.switch_off)(project)

    st.toggle(
        "Use a sentence encoder",
        disabled=not may_switch,
        help=f"{_PURPOSE} It holds for everyone who opens this corpus.",
        **on_switch(f"encoder-{project.id}", name is not None, turn),
    )
    if served is None:
        st.caption("This server was started without one.")
    elif name or may_switch:
        st.caption(f"{_why(project, is_on=name is not None)} {_described(name or served, is_on=name is not None)}")
    else:
        st.caption("The demo runs without one." if project.reviewer.role == "visitor" else "A lead can switch it on.")


def note(project: Project) -> None:
    """For the row of notes: why the encoder that is switched on is not yet in use."""
    if project.reviewer.may(Right.SWITCH_ENCODER) and (obstacle := encoding.obstacle(project)):
        _tell_once(obstacle)
    if (unfinished := encoding.unfinished_encoding(project)) is None:
        return
    job, status = unfinished
    if status.state == "running":
        st.caption("Better predictions will follow:", width="content")
        rerun_when_ready(job, lambda: job.status().state == "done" or None, "encoding", news(status))
        return
    has_failed = status.state == "failed"
    is_default = encoding.switched_encoder(project) == DEFAULT_ENCODER
    source = _DOWNLOAD if is_default else plain(encoding.switched_encoder(project) or "")
    why = plain(status.message) if has_failed else f"This machine has yet to download {source}."
    st.caption(f"Predictions are without the encoder. {why}", width="content")
    if project.reviewer.may(Right.SWITCH_ENCODER):
        start = on_click_in(project, "start-encoding", partial(encoding.start, project))
        st.button("Try again" if has_failed else "Download it", type="tertiary", icon=":material/refresh:", **start)


@cache
def _tell_once(obstacle: str) -> None:
    """Once for a server. The `obstacle` itself stands under the switch."""
    st.toast("Going on without the sentence encoder. Settings says why.", icon=":material/info:", duration="long")


def _why(project: Project, is_on: bool) -> str:
    if not encoding.is_automatic(project):
        return ""
    if obstacle := encoding.obstacle(project):
        return plain(obstacle)
    return "On, since it is likely to help here." if is_on else "Off, since it is unlikely to help here."


def _described(name: str, is_on: bool) -> str:
    if name != DEFAULT_ENCODER:
        return f"The encoder is {plain(name)}."
    if is_on:
        return f"{DEFAULT_REPOSITORY}, for English."
    return f"For English. Its first use downloads {_DOWNLOAD}. Your text stays on the server."

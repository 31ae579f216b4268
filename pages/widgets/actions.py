"""Buttons that write to the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets import callbacks
from pages.widgets.text import plain
from topiclens.errors import TopicLensError
from topiclens.project import Project


def attempt(action: Callable[[], object]) -> None:
    """Do `action` and show the page afresh, or say why it cannot be done."""
    try:
        action()
    except TopicLensError as error:
        st.error(plain(str(error)), icon=":material/error:")
    else:
        st.rerun()


def on_click(action: Callable[[], object]) -> dict[str, Any]:
    """Arguments that make a button do `action` as it was when the button was drawn, before the page runs again."""
    return {"on_click": do, "args": [action]}


def on_click_in(project: Project, name: str, action: Callable[[], object]) -> dict[str, Any]:
    """As `on_click`, for a button that belongs to one corpus. Once that is deleted the page shows another, so the
    click is refused by name."""
    corpus = project.stored.name

    def checked() -> None:
        if all(stored.id != project.id for stored in project.workspace.corpora()):
            raise TopicLensError(f"The corpus “{corpus}” has been deleted, so nothing was done.")
        action()

    return {"key": f"{name}-{project.id}", **on_click(checked)}


def on_switch(name: str, is_on: bool, turn: Callable[[bool], object]) -> dict[str, Any]:
    """Arguments that make a toggle `turn` what is stored, and show that after a refusal or a colleague's change."""
    return callbacks.showing(name, is_on, lambda wanted: do(lambda: turn(wanted)))


def do(action: Callable[[], object]) -> None:
    """For a callback. If `action` fails, the page that follows says why."""
    try:
        action()
    except TopicLensError as error:
        st.session_state["refusal"] = str(error)


def show_refusal() -> None:
    with st.container(key="refusal"):
        if refusal := st.session_state.pop("refusal", None):
            st.error(plain(refusal), icon=":material/error:")

"""Dialogs that stay open until their user closes them. Streamlit's own closes at the next run, whoever starts that."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from pages.widgets.current import tool_state


def ask_for(name: str) -> None:
    """For a callback. It opens the dialog that `show` has under this name."""
    tool_state()["dialog"] = name


def show(name: str, title: str, draw: Callable[[], None], width: Literal["small", "medium", "large"] = "small") -> None:
    """Call this in every run. It does `draw()` only while the dialog is open."""
    if tool_state().get("dialog") == name:
        st.dialog(title, width=width, on_dismiss=close)(draw)()


def close() -> None:
    """It goes with the next run of the whole page."""
    tool_state().pop("dialog", None)

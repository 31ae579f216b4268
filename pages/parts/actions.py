"""Buttons that write to the workspace."""

from collections.abc import Callable

import streamlit as st

from pages.parts.text import plain
from topiclens.errors import TopicLensError


def attempt(action: Callable[[], object]) -> None:
    """Do `action` and show the page afresh, or say why it cannot be done."""
    try:
        action()
    except TopicLensError as error:
        st.error(plain(str(error)), icon=":material/error:")
    else:
        st.rerun()

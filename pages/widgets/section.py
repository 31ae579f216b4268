"""The heading of a part of a page."""

import streamlit as st


def section(title: str, says: str, more: str | None = None) -> None:
    """A title, one sentence on what follows, and `more` behind a question mark. All are Markdown."""
    with st.container(key=f"section-{title.replace(' ', '-')}", gap=None):
        st.header(title, anchor=False)
        st.caption(says, help=more)

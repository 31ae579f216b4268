"""Pasting a text of one's own."""

import streamlit as st

from topiclens.corpus.sentences import split_sentences

_LONGEST = 200_000


@st.dialog("Label a text of your own", width="medium")
def paste_dialog(is_sample: bool) -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "A model trained on this corpus labels it. The text is not stored.",
            height=260,
            max_chars=_LONGEST,
            placeholder="The speakers are thin, but the screen is bright and sharp." if is_sample else None,
        )
        if st.form_submit_button("Label it", type="primary"):
            if sentences := split_sentences(text):
                st.session_state["pasted"] = sentences
                st.rerun()
            st.warning("Paste or type some text first.")

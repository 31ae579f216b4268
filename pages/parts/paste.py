"""Pasting a text of one's own."""

import streamlit as st

from pages.parts import components
from pages.parts.view import View
from topiclens.corpus.sentences import split_sentences

_LONGEST = 200_000


def button(view: View) -> bool:
    has_no_model = view.results.job.status().state == "failed"
    why = "It takes a trained model to label a text" if has_no_model else "Label a text of your own"
    return st.button("Paste", icon=":material/content_paste:", help=why, disabled=has_no_model)


def pasted(view: View) -> list[str] | None:
    """The sentences, until the visitor turns to another corpus."""
    corpus_id, sentences = st.session_state.get("pasted", (None, None))
    if corpus_id != view.stored.id:
        forget()
        return None
    return list(sentences)


def forget() -> None:
    st.session_state.pop("pasted", None)


@st.dialog("Label a text of your own", width="medium")
def dialog(view: View) -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "A model trained on this corpus labels it. The text is not stored.",
            height=260,
            max_chars=_LONGEST,
            placeholder="The speakers are thin, but the screen is bright and sharp." if view.stored.is_sample else None,
        )
        if st.form_submit_button("Label it", type="primary"):
            if sentences := split_sentences(text):
                st.session_state["pasted"] = view.stored.id, sentences
                st.rerun()
            st.warning("Paste or type some text first.")
    components.show("autofocus", {"selector": "[role=dialog] textarea"})

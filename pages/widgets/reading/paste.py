"""Pasting a text of one's own."""

from secrets import token_hex

import streamlit as st

from pages.widgets import components, dialogs, url_state
from pages.widgets.actions import on_click
from topiclens.corpus.sentences import split_sentences
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse

_LONGEST = 200_000
_KEPT = 10


def button(in_use: PredictionsInUse) -> None:
    has_no_model = in_use.results.job.status().state == "failed"
    why = "It takes a trained model to label a text" if has_no_model else "Label a text of your own"
    # The key tells `web/focus.js` and `web/typing.js` that the next keys are for the box.
    key = "opens-box-paste"
    opening = on_click(lambda: dialogs.ask_for("paste"))
    st.button("Paste", icon=":material/content_paste:", help=why, disabled=has_no_model, key=key, **opening)


def pasted() -> list[str] | None:
    """The sentences of the text that the address names."""
    if url_state.get("pasted") not in (None, *_texts()):
        st.toast("A pasted text is not stored, and this one is gone. Paste it again to see it.")
    name = url_state.read_optional("pasted", _texts())
    return _texts()[name] if name else None


def forget() -> None:
    url_state.forget("pasted")


def _texts() -> dict[str, list[str]]:
    """This visit's latest texts, for Back and Forward to return to. The address holds only a text's name."""
    texts: dict[str, list[str]] = st.session_state.setdefault("pasted", {})
    return texts


def _show(sentences: list[str]) -> None:
    name = token_hex(4)
    st.session_state["pasted"] = dict([*_texts().items(), (name, sentences)][-_KEPT:])
    url_state.write("pasted", name)


def dialog(project: Project) -> None:
    dialogs.show("paste", "Label a text of your own", lambda: _form(project), "medium")


def _form(project: Project) -> None:
    draft = st.session_state.get("paste-draft", 0)
    with st.form("paste", border=False):
        text = st.text_area(
            "A model trained on this corpus labels it. The text is not stored.",
            height=260,
            max_chars=_LONGEST,
            placeholder="The speakers are thin, but the screen is bright and sharp."
            if project.stored.is_sample
            else None,
        )
        if st.form_submit_button("Label it", type="primary"):
            if sentences := split_sentences(text):
                _show(sentences)
                st.session_state["paste-draft"] = draft + 1
                dialogs.close()
                st.rerun()
            st.warning("Paste or type some text first.")
    components.show("autofocus", {"selector": "[role=dialog] textarea", "draft": draft})

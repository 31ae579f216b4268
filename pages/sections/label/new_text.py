"""Label new text with a model trained on the chosen corpus."""

import hashlib

import streamlit as st

from pages.server.downloads import file_stem
from pages.widgets import dialogs, url_state
from pages.widgets.actions import on_click_in
from pages.widgets.current import tool_state
from pages.widgets.downloads import choose_format
from pages.widgets.progress import awaited, watch, working
from pages.widgets.reading import paste, reader
from pages.widgets.text import counted, plain
from pages.widgets.upload import forget_upload, upload
from topiclens.analysis.active_learning.guess import Guess
from topiclens.corpus import Corpus
from topiclens.formats import FORMATS, render
from topiclens.models.base import Model
from topiclens.models.registry import DEFAULT_MODEL
from topiclens.progress import phase
from topiclens.project import Project
from topiclens.project.predictions.encoding import is_automatic, unfinished_encoding
from topiclens.project.predictions.guessing import exact_guess, shows_guess
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.predictions.models import guessing_model, trained_model
from topiclens.project.versions import add_for_review


def new_text_section(project: Project, in_use: PredictionsInUse) -> None:
    label = (
        "Plain text, one document a file, or any format that can be imported. "
        "To label text with topics of your own instead, import it under **Data**."
    )
    uploaded = upload(label, "new-text")
    guess, model = _awaited_model(project, in_use)
    if uploaded is None or model is None:
        return
    file_name, reading = uploaded
    documents = reading.corpus
    if documents.annotations.is_labelled.any():
        st.warning("These files have labels. Here they are replaced by predictions; to keep them, use Import.")

    def add() -> None:
        with working("Adding"):
            added = add_for_review(project, model, documents)
        forget_upload("new-text")
        url_state.open_corpus(project.id, document=added[0])

    def offer_download() -> None:
        with working("Labelling"):
            tool_state()["predicted"] = model.predict(documents)
        dialogs.ask_for("predicted")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = st.selectbox(
            counted(len(documents.ids), "document"), range(len(documents.ids)), 0, documents.ids.__getitem__
        )
        why = "Their labels stay predictions, and are not gold until someone confirms them."
        label = f"Add to the corpus {plain(project.stored.name)} for review"
        st.button(label, icon=":material/playlist_add:", help=why, **on_click_in(project, "add", add))
        opening = on_click_in(project, "predicted", offer_download)
        st.button("Download the result", icon=":material/download:", **opening)
    reader.show_new_text(project, in_use, documents.ids[shown], documents.texts_of(shown), "uploaded", guess)
    stem = file_stem(file_name.split(".")[0])
    dialogs.show("predicted", "Download the predicted labels", lambda: _download(tool_state()["predicted"], stem))


def pasted_text_section(project: Project, in_use: PredictionsInUse) -> None:
    """For someone who may not upload."""
    paste.button(in_use)
    guess, model = _awaited_model(project, in_use)
    if (pasted := paste.pasted()) and model:
        reader.show_new_text(project, in_use, "Your text", pasted, guess=guess)
    paste.dialog(project)


def _awaited_model(project: Project, in_use: PredictionsInUse) -> tuple[Guess | None, Model | None]:
    """The model that Export and manage would give, with its guess if it is one. None while that is on its way."""
    if (
        (unfinished := unfinished_encoding(project))
        and unfinished[1].state == "running"
        and not is_automatic(project)  # nobody waits for an encoder that they did not ask for
        and in_use.model == DEFAULT_MODEL
    ):
        st.caption("New text is labelled once the encoder's vectors are there.")
        return None, None
    if shows_guess(project, in_use):
        guess = awaited(exact_guess(project))
        return guess, guessing_model(project, guess) if guess else None
    watch(in_use.results.job, in_use.results.whole_model)
    return None, trained_model(in_use)


def _download(predicted: Corpus, stem: str) -> None:
    chosen = choose_format(lambda: predicted, "predicted")
    with working("Writing the file"), phase():
        content = render(predicted, chosen)
    # Streamlit tells large files apart by a sample of their bytes and by their name, so the name has a digest.
    name = f"{stem}-predicted-{hashlib.sha256(content).hexdigest()[:8]}{FORMATS[chosen].extension}"
    st.download_button("Download", content, name, FORMATS[chosen].media_type, type="primary", on_click="ignore")
